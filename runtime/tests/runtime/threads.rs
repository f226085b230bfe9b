//! Handles, and loads on real threads and without any.

use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy_ecs::prelude::*;
use segue::format::FileName;
use segue::prelude::*;
use segue::source::{Memory, Reading, Source};
use segue::{Handle, Loader, Threads};

use crate::game::{project_of, source};

/// Longer than a load works without a pause.
const SLOW: Duration = Duration::from_millis(6);

/// Slow files that a test can hold shut, and a record of who read them.
struct Disk {
    files: Mutex<Memory>,
    shut: Mutex<Vec<&'static str>>,
    opened: Condvar,
    reads: Mutex<Vec<(String, ThreadId)>>,
}

impl Source for Disk {
    fn read<'a>(&'a self, file: &'a FileName) -> Reading<'a> {
        self.reads
            .lock()
            .unwrap()
            .push((file.name().to_owned(), thread::current().id()));
        drop(self.opened.wait_while(self.shut.lock().unwrap(), |shut| {
            shut.contains(&file.name())
        }));
        thread::sleep(SLOW);
        let files = self.files.lock().unwrap().clone();
        Box::pin(async move { files.read(file).await })
    }
}

struct Game {
    world: World,
    disk: Arc<Disk>,
}

impl Game {
    fn new(threads: Threads) -> Self {
        let files = source(&[
            ("a", "()"),
            (
                "b",
                r#"(with: ["hud"], needs: ["beep.wav"], entities: {"x": (prefab: "p")})"#,
            ),
            ("hud", r#""score": (components: [Text(font: "font.ttf")])"#),
            ("c", r#"(needs: ["dot.png"])"#),
            (
                "p.prefab.ron",
                r#"(root: (components: [Sprite(image: "dot.png")]))"#,
            ),
        ]);
        let disk = Arc::new(Disk {
            files: files.into(),
            shut: Mutex::default(),
            opened: Condvar::new(),
            reads: Mutex::default(),
        });
        let (mut segue, mut world) = (project_of(disk.clone()), World::new());
        segue.threads = threads;
        let start = segue.install(&mut world).unwrap();
        let mut game = Self { world, disk };
        game.until(|_| start.is_finished());
        game.disk.reads.lock().unwrap().clear();
        game
    }

    fn shut(&self, files: &[&'static str]) {
        *self.disk.shut.lock().unwrap() = files.to_vec();
        self.disk.opened.notify_all();
    }

    fn request(&mut self, action: Action) -> Handle {
        self.world.resource_mut::<Stage>().request(action)
    }

    /// Returns how many frames it took.
    #[track_caller]
    fn until(&mut self, mut happened: impl FnMut(&Self) -> bool) -> usize {
        let frame = (1..30_000).find(|_| {
            segue::frame(&mut self.world, 0.01);
            thread::sleep(Duration::from_millis(1));
            happened(self)
        });
        frame.expect("it never happened")
    }

    fn reads(&self) -> Vec<String> {
        self.disk
            .reads
            .lock()
            .unwrap()
            .iter()
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn reads_on_this_thread(&self) -> usize {
        let reads = self.disk.reads.lock().unwrap();
        reads
            .iter()
            .filter(|(_, reader)| *reader == thread::current().id())
            .count()
    }
}

#[test]
fn a_batch_loads_off_the_main_thread_and_its_handle_tells_how_far() {
    let mut game = Game::new(Threads::Background);
    game.shut(&["hud", "beep.wav"]);
    let request = game.request(Action::go("b"));
    assert_eq!(request.status(), Status::Requested);
    let reaches = |game: &mut Game, name: &str| {
        game.until(|game| game.reads().last().is_some_and(|last| last == name));
        let progress = request.progress();
        assert_eq!(progress.current.unwrap().name(), name);
        (request.status(), progress.completed, progress.total)
    };
    assert_eq!(reaches(&mut game, "hud"), (Status::Loading, 0, 1));
    game.shut(&["beep.wav"]);
    assert_eq!(reaches(&mut game, "beep.wav"), (Status::Loading, 3, 5));
    assert_eq!(
        game.world.resource::<Stage>().levels()[0].scenes,
        ["a".into()]
    );

    game.shut(&[]);
    game.until(|_| request.is_finished());
    let progress = request.progress();
    assert_eq!(
        (progress.completed, progress.total, progress.current),
        (5, 5, None)
    );
    assert_eq!(
        game.reads(),
        ["b", "p", "hud", "dot.png", "beep.wav", "font.ttf"]
    );
    assert_eq!(game.reads_on_this_thread(), 0);
}

#[test]
fn without_threads_a_load_is_spread_over_frames_and_its_progress_never_goes_back() {
    let mut game = Game::new(Threads::Sliced);
    let (request, mut fractions) = (game.request(Action::go("b")), Vec::new());
    game.until(|_| {
        fractions.push(request.progress().fraction());
        request.is_finished()
    });
    fractions.dedup();
    assert_eq!(fractions, [0.0, 0.4, 0.6, 0.8, 1.0]);
    assert_eq!(game.reads_on_this_thread(), 6);
}

#[test]
fn progress_ends_complete_with_nothing_to_load() {
    let mut game = Game::new(Threads::Background);
    for action in [
        Action::push("a"),
        Action::pop(),
        Action::Emit("hello".into()),
    ] {
        let request = game.request(action);
        assert_eq!(request.progress().fraction(), 0.0);
        assert_eq!(game.until(|_| request.is_finished()), 1);
        assert_eq!(request.progress().fraction(), 1.0);
    }
}

#[test]
fn a_preloaded_scene_is_entered_in_one_frame_and_read_once() {
    let mut game = Game::new(Threads::Background);
    let preload = game.request(Action::Preload("b".into()));
    game.until(|_| preload.is_finished());
    let request = game.request(Action::go("b"));
    assert_eq!(game.until(|_| request.is_finished()), 1);
    assert_eq!((request.status(), game.reads().len()), (Status::Active, 6));
}

#[test]
fn loads_at_the_same_time_share_their_files() {
    let mut game = Game::new(Threads::Background);
    game.shut(&["dot.png"]);
    let requests = [
        Action::Preload("b".into()),
        Action::additive("b"),
        Action::additive("c"),
    ]
    .map(|action| game.request(action));
    game.until(|_| {
        requests
            .iter()
            .all(|request| request.progress().completed > 0)
    });
    game.shut(&[]);
    game.until(|_| requests.iter().all(Handle::is_finished));
    let mut reads = game.reads();
    reads.sort();
    assert_eq!(
        reads,
        ["b", "beep.wav", "c", "dot.png", "font.ttf", "hud", "p"]
    );
}

#[test]
fn a_cancelled_load_reads_no_further_and_spawns_nothing_however_late_it_ends() {
    let mut game = Game::new(Threads::Background);
    game.shut(&["dot.png"]);
    let request = game.request(Action::go("b"));
    game.until(|game| game.reads().contains(&"dot.png".into()));
    request.cancel();
    assert_eq!(game.until(|_| request.status() == Status::Cancelled), 1);
    game.shut(&[]);
    game.until(|game| {
        let loader = game.world.resource::<Loader>();
        (
            loader.assets().cached,
            loader.assets().held,
            loader.scenes().held,
        ) == (1, 0, 1)
    });
    assert_eq!(game.reads().last().unwrap(), "dot.png");
    assert_eq!(
        (
            segue::find(&game.world, "b:x"),
            request.progress().completed
        ),
        (None, 2)
    );
}

#[test]
fn a_burst_of_spawns_reads_its_prefab_once_and_lands_in_order() {
    let mut game = Game::new(Threads::Background);
    let requests: Vec<_> = (0..500)
        .map(|_| game.request(Action::spawn("p", Default::default())))
        .collect();
    game.until(|_| requests.iter().all(Handle::is_finished));
    let order = |request: &Handle| {
        *game
            .world
            .get::<segue::DrawOrder>(request.spawned().unwrap())
            .unwrap()
    };
    assert!(requests.iter().map(order).is_sorted());
    assert_eq!(game.reads(), ["p", "dot.png"]);
}

#[test]
fn a_failure_is_not_cached() {
    let mut game = Game::new(Threads::Background);
    for (text, status) in [("(broken", Status::Failed), ("()", Status::Active)] {
        *game.disk.files.lock().unwrap() = source(&[("d", text)]);
        let request = game.request(Action::go("d"));
        game.until(|_| request.is_finished());
        assert_eq!(request.status(), status);
    }
}

#[test]
fn another_thread_can_await_a_handle_and_allow_it() {
    let mut game = Game::new(Threads::Background);
    let request = game.request(Action::Go(Entry::new("b").held()));
    let waiter = thread::spawn(|| {
        pollster::block_on(async {
            let ready = request.ready().await;
            request.allow();
            [ready, request.await]
        })
    });
    game.until(|_| waiter.is_finished());
    assert_eq!(waiter.join().unwrap(), [Status::Ready, Status::Active]);
}

#[test]
fn nobody_is_left_waiting_when_the_stage_is_torn_down_or_dropped() {
    for end in [segue::tear_down, |world: &mut World| *world = World::new()] {
        let mut game = Game::new(Threads::Background);
        game.shut(&["b"]);
        let request = game.request(Action::go("b"));
        let waiter = thread::spawn(|| pollster::block_on(request.into_future()));
        game.until(|game| game.reads() == ["b"]);
        end(&mut game.world);
        assert_eq!(waiter.join().unwrap(), Status::Cancelled);
        game.shut(&[]);
    }
}
