//! Saves on a real disk, written by real threads.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bevy_ecs::prelude::*;
use segue::Handle;
use segue::prelude::*;
use segue::save::{SaveFolder, Scratch, Store};

use crate::game::project;
use crate::typed::{Purse, typed};

fn game(store: impl Store) -> World {
    let mut segue = typed(project(&[("a", "()"), ("inn", "(checkpoint: true)")]));
    segue.saves = Arc::new(store);
    let mut world = World::new();
    segue.install(&mut world);
    settle(&mut world);
    world
}

fn settle(world: &mut World) {
    segue::frame(world, 0.0);
    while !world.resource::<Stage>().is_settled() {
        std::thread::yield_now();
        segue::frame(world, 0.0);
    }
}

fn request(world: &mut World, action: Action) -> Handle {
    world.resource_mut::<Stage>().request(action)
}

fn perform(world: &mut World, action: Action) -> Handle {
    let request = request(world, action);
    settle(world);
    request
}

fn files(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A store on which writing takes a while, or fails.
struct Slow(Arc<Scratch>, Option<io::ErrorKind>);

impl Store for Slow {
    fn read(&self, slot: &str) -> io::Result<bytes::Bytes> {
        self.0.read(slot)
    }

    fn write(&self, slot: &str, save: &[u8]) -> io::Result<()> {
        std::thread::sleep(Duration::from_millis(10));
        self.1
            .map_or_else(|| self.0.write(slot, save), |kind| Err(kind.into()))
    }

    fn delete(&self, slot: &str) -> io::Result<()> {
        self.0.delete(slot)
    }

    fn slots(&self) -> io::Result<Vec<String>> {
        self.0.slots()
    }
}

#[test]
fn slots_are_listed_newest_first_with_their_headers_and_can_be_deleted() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("game/saves");
    let mut world = game(SaveFolder::new(&folder));
    assert_eq!(world.resource::<Saves>().list().unwrap().len(), 0);
    let before = SystemTime::now() - Duration::from_millis(1);
    perform(&mut world, Action::save("first"));
    segue::frame(&mut world, 90.0);
    std::thread::sleep(Duration::from_millis(2));
    let (slot, label) = (
        "zweiter Spielstand é".to_owned(),
        "At the \"inn\"\n3 hearts".to_owned(),
    );
    perform(
        &mut world,
        Action::SaveWith {
            slot: slot.clone(),
            label: label.clone(),
            scene: Some("inn".into()),
            at: None,
        },
    );
    assert_eq!(
        files(&folder),
        ["first.save.ron", "zweiter Spielstand é.save.ron"]
    );
    std::fs::write(folder.join("damaged.save.ron"), "(version: 1, hea").unwrap();
    std::fs::write(folder.join("notes.txt"), "").unwrap();

    let saves = world.resource::<Saves>();
    let slots = saves.list().unwrap();
    assert_eq!(
        Vec::from_iter(slots.iter().map(|slot| &slot.name)),
        [&slot, "first", "damaged"]
    );
    let header = slots[0].header.as_ref().unwrap();
    assert_eq!(
        (&header.label, &*header.scene, header.played().as_secs()),
        (&label, "inn", 90)
    );
    assert!((before..SystemTime::now()).contains(&header.time()));
    assert!(
        slots[2]
            .header
            .as_ref()
            .unwrap_err()
            .to_string()
            .starts_with("damaged.save.ron:1:")
    );
    for _ in 0..2 {
        saves.delete("first").unwrap();
    }
    assert_eq!(saves.list().unwrap().len(), 2);
    assert!(saves.delete("../notes").is_err());
}

#[test]
fn saves_land_in_order_and_a_load_finds_the_newest() {
    let mut world = game(Slow(Arc::default(), None));
    for coins in 1..=5 {
        world.resource_mut::<Purse>().coins = coins;
        let save = request(&mut world, Action::save("one"));
        segue::frame(&mut world, 0.0);
        save.cancel();
    }
    world.resource_mut::<Purse>().coins = 0;
    assert_eq!(
        perform(&mut world, Action::load("one")).status(),
        Status::Active
    );
    assert_eq!(world.resource::<Purse>().coins, 5);
}

#[test]
fn a_game_that_ends_right_after_a_save_has_it() {
    let store = Arc::<Scratch>::default();
    let mut world = game(Slow(store.clone(), None));
    request(&mut world, Action::save("quit"));
    request(&mut world, Action::Quit);
    segue::frame(&mut world, 0.0);
    assert_eq!(store.slots().unwrap(), ["quit"]);
    request(&mut world, Action::save("drop"));
    segue::frame(&mut world, 0.0);
    drop(world);
    assert_eq!(store.slots().unwrap(), ["drop", "quit"]);
}

#[test]
fn a_full_disk_fails_the_save_and_not_the_go_that_has_a_checkpoint() {
    let mut world = game(Slow(Arc::default(), Some(io::ErrorKind::StorageFull)));
    let failure = perform(&mut world, Action::save("one")).failure().unwrap();
    assert_eq!(
        failure.to_string(),
        r#"the save "one" cannot be written: no storage space"#
    );
    perform(&mut world, Action::go("inn"));
    let (sender, failures) = std::sync::mpsc::channel();
    world.add_observer(move |event: On<SceneEvent>| {
        event
            .failure
            .iter()
            .for_each(|failure| sender.send(failure.to_string()).unwrap())
    });
    assert_eq!(
        perform(&mut world, Action::go("a")).status(),
        Status::Active
    );
    assert!(
        failures
            .try_recv()
            .unwrap()
            .contains(r#""checkpoint" cannot be written"#)
    );
}

#[test]
fn the_default_folder_is_the_games_own_whatever_it_is_called() {
    let path = |name: &str, save_folder: Option<&str>| {
        let project = segue::format::Project {
            name: name.into(),
            save_folder: save_folder.map(Into::into),
            ..Default::default()
        };
        SaveFolder::of(&project)
            .path()
            .unwrap()
            .strip_prefix(dirs::data_dir().unwrap())
            .unwrap()
            .to_owned()
    };
    assert_eq!(path("Lantern", None), Path::new("Lantern/saves"));
    assert_eq!(path("../Who? Me", None), Path::new("_Who_ Me/saves"));
    assert_eq!(path("Lantern II", Some("..")), Path::new("Untitled/saves"));
}
