//! The runtime's tests, through the API that a game uses.

mod components;
mod conformance;
mod drawing;
mod game;
mod loading;
mod ownership;
mod random_requests;
mod remembering;
mod types;
