//! Rust types for the components of the conformance project, and a few more.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use segue::prelude::*;

macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Component, Reflect, Default, Debug, Clone, PartialEq)]
        $item
    )*};
}

components! {
    pub struct Player;
    pub struct Looted;
    pub struct Won;
    pub struct Horse;
    pub struct Coin;
    pub struct Health { pub current: u32, pub max: u32 }
    pub struct Chest { pub open: bool, pub gold: u32, pub loot: Vec<Loot> }
    pub struct Barrel { pub hp: u32 }
    pub struct Lamp { pub oil: u32 }
    pub struct Ore { pub left: u32 }
    pub struct Foe { pub level: u32 }
    pub struct Score { pub points: u32 }
    pub struct Blade { pub damage: u32 }
    pub struct Gem { pub colour: Colour, pub carats: u32 }
    pub struct Stats { pub speed: u32, pub resist: Resist, pub tags: Vec<String> }
    pub struct Leash { pub to: Address }
    pub struct Guard { pub rounds: u32, #[reflect(@Unsaved)] pub alarm: u32, pub posts: Vec<Post> }
    #[reflect(@Unsaved)]
    pub struct Flicker { pub phase: u32 }
}

#[derive(Reflect, Debug, Clone, PartialEq)]
pub enum Loot {
    Key,
    Potion(u32),
}

#[derive(Reflect, Default, Debug, Clone, PartialEq)]
pub enum Colour {
    #[default]
    Blue,
    Red,
}

#[derive(Reflect, Default, Debug, Clone, PartialEq)]
pub struct Resist {
    pub fire: u32,
    pub ice: u32,
}

#[derive(Reflect, Default, Debug, Clone, PartialEq)]
pub struct Post(pub u32, #[reflect(@Unsaved)] pub u32);

#[derive(Resource, Reflect, Default, Debug, PartialEq)]
pub struct Purse {
    pub coins: u32,
    pub owner: String,
}

pub fn typed(segue: Segue) -> Segue {
    macro_rules! register {
        ($($ty:ty)*) => { segue$(.register::<$ty>())* };
    }
    register!(Player Looted Won Horse Coin Health Chest Barrel Lamp Ore Foe Score Blade Gem Stats Leash Guard Flicker).save_resource::<Purse>()
}
