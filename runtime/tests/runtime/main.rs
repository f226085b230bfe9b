//! The runtime's tests, through the API that a game uses.

mod blueprints;
mod caches;
mod clocks;
mod components;
mod conformance;
mod drawing;
mod effects;
mod game;
mod input;
mod loading;
mod loading_screens;
mod looks;
mod names;
mod ownership;
mod random_requests;
mod remembering;
mod scopes;
mod sound;
mod spawning;
mod tearing_down;
mod threads;
mod types;
mod worlds;
