//! Random sequences of every command, on files with comments, tabs and Windows line ends.

use bevy_ecs::world::World;
use bevy_math::{Affine2, Vec2};
use fastrand::Rng;
use segue::draw::Item;
use segue_editor::editing::{
    Axis, Command, Declaration, Edit, Editor, Motion, NewEntity, Overrides, Side, Subject,
};
use segue_format::{EntityId, FileName, Value};

use crate::prefabs::armoury;
use crate::project::{Project, Session, repository};

const STEPS: usize = 30;
const COMPONENTS: [&str; 7] = [
    "Shape(size: (3, 4))",
    "Sprite()",
    "Text(text: \"é\")",
    "YSort",
    "Screen(anchor: Top)",
    "Transform(z: 1)",
    "Loot(gold: 1)",
];

/// `SEEDS=5000 cargo test random` runs more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(100, |count| count.parse().unwrap())
}

fn project() -> (Project, Session) {
    let (project, _) = armoury();
    std::fs::copy(
        repository().join("assets/bat.png"),
        project.root.join("bat.png"),
    )
    .unwrap();
    for file in ["a.scene.ron", "guard.prefab.ron"] {
        let untidy = project
            .read(file)
            .replace("    ", "\t")
            .replace("),\n", "), // why\r\n")
            .replace("{\n", "{\r\n\t// First.\r\n");
        project.write(file, &format!("\u{feff}{untidy}"));
    }
    let session = project.edit("a");
    (project, session)
}

fn any<T>(random: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    random.choice(Vec::from_iter(items))
}

fn any_entity(random: &mut Rng, editor: &Editor) -> Option<EntityId> {
    any(
        random,
        editor.view().all().map(|key| editor.view()[key].id.clone()),
    )
}

fn any_edit(random: &mut Rng, editor: &Editor) -> Option<Edit> {
    let (id, file) = (
        editor.selection().last().cloned(),
        any(random, editor.file_names().cloned())?,
    );
    let (name, point) = (
        format!("n{}", random.u16(..)),
        Vec2::new(random.i8(..).into(), random.i8(..).into()),
    );
    let component: Value = random.choice(COMPONENTS)?.parse().unwrap();
    let overrides = random.choice([
        Overrides::All,
        Overrides::Component("Shape".into()),
        Overrides::Field("Transform".into(), "position".into()),
    ])?;
    let motions = [
        Motion::Move(point),
        Motion::Turn {
            about: point,
            degrees: 90.0,
        },
        Motion::Scale {
            about: point,
            axis: Vec2::X,
            by: Vec2::splat(2.0),
        },
    ];
    Some(match random.u8(..28) {
        0 | 1 => Edit::Add(NewEntity::of_file(&file, point)),
        2 => random.choice([Edit::Delete, Edit::Cut])?,
        3 => Edit::Paste(editor.copy().unwrap(), random.bool().then_some(point)),
        4 => Edit::Duplicate(point),
        5 | 6 => Edit::Reparent {
            parent: any_entity(random, editor).filter(|_| random.bool()),
            before: any_entity(random, editor),
        },
        7 => Edit::Group,
        8 => Edit::Transform(editor.movers(), random.choice(motions)?),
        9 => random.choice([Edit::Align(Side::High(Axis::X)), Edit::Distribute(Axis::Y)])?,
        10 => Edit::Entity(id?, "name", random.bool().then(|| "a \"name\"\n".into())),
        11..14 => Edit::Merge(id?, component),
        14 => Edit::RemoveComponent(id?, component.name()?.into()),
        15 => Edit::MakePrefab(name.as_str().into()),
        16 => Edit::MakeVariant(name.as_str().into(), file.name().into()),
        17 | 18 => Edit::Unpack,
        19 => Edit::Apply(id?, overrides),
        20 => Edit::Revert(id?, overrides),
        21 => random.choice([
            Edit::Setting("overlay".into(), Some(Value::Bool(true))),
            Edit::ProjectSetting("name".into(), Some(name.as_str().into())),
        ])?,
        22 => Edit::Declare(Declaration::New(name.into())),
        23 => random.choice([
            Edit::CopyFile(file.clone(), editor.free_name(&file)),
            Edit::Create(FileName::Scene(name.as_str().into())),
            Edit::DeleteFile(file),
        ])?,
        24 => Edit::Rename(
            Subject::File(file.clone()),
            format!("{name}/{}", file.name()),
        ),
        25 => Edit::Rename(Subject::Field("Loot".into(), "gold".into()), name),
        _ => Edit::Rename(Subject::Entity(editor.current()?.clone(), id?), name),
    })
}

/// Selects at random, now and then in another file, and gives an edit to make.
fn next_edit(random: &mut Rng, session: &mut Session) -> Edit {
    loop {
        if let Some(file) = any(
            random,
            session
                .0
                .file_names()
                .filter(|file| !file.is_asset())
                .cloned(),
        )
        .filter(|_| random.u8(..6) == 0)
        {
            session.run(Command::Open(file));
        }
        let ids = (0..random.u8(1..4))
            .filter_map(|_| any_entity(random, &session.0))
            .collect();
        session.run(Command::Select(ids));
        if let Some(edit) = session
            .0
            .document()
            .and_then(|_| any_edit(random, &session.0))
        {
            return edit;
        }
    }
}

#[test]
fn undoing_any_commands_gives_back_the_bytes_and_redoing_gives_back_the_result() {
    for seed in seeds() {
        let (mut random, (project, mut session)) = (Rng::with_seed(seed), project());
        let before = project.on_disk();
        for _ in 0..STEPS {
            let edit = next_edit(&mut random, &mut session);
            session.refusal(edit);
            assert_eq!(session.0.failure(), None, "seed {seed}");
            if let Some(command) =
                [Command::Undo, Command::Redo, Command::Save].get(random.usize(..20))
            {
                session.run(command.clone());
            }
        }
        session.run(Command::Save);
        let (after, done) = (project.on_disk(), session.0.history().done());
        for (steps, expected) in [(0, before), (done, after)] {
            session.run(Command::Travel(steps));
            session.run(Command::Save);
            assert_eq!(project.on_disk(), expected, "seed {seed}");
        }
    }
}

fn places<'a>(items: impl Iterator<Item = (Affine2, &'a Item)>) -> Vec<Vec<i32>> {
    let numbers = |(view, item): (Affine2, &Item)| {
        let numbers = (view * item.transform)
            .to_cols_array()
            .into_iter()
            .chain(item.rect().unwrap_or_default().size().to_array());
        // Off the halves, where aligning puts things and rounding would go either way.
        numbers
            .map(|number| (number * 2.0 + 0.437).floor() as i32)
            .collect()
    };
    items.map(numbers).collect()
}

fn picture(editor: &Editor) -> Vec<Vec<i32>> {
    places(
        editor
            .view()
            .sheets()
            .iter()
            .flat_map(|sheet| sheet.items())
            .map(|item| (Affine2::IDENTITY, item)),
    )
}

/// One that is pinned to its own picture cannot stay in place both in that and in the world.
fn has_pinned_camera(editor: &Editor) -> bool {
    let view = editor.view();
    let has = |key, name| view[key].component_names().any(|other| other == name);
    view.all()
        .any(|key| has(key, "Camera") && view.lineage(key).any(|key| has(key, "Screen")))
}

#[test]
fn rearranging_leaves_the_picture_as_it_was_and_it_is_always_the_one_that_a_game_draws() {
    let mut played = 0;
    for seed in seeds() {
        let (mut random, (_project, mut session)) = (Rng::with_seed(seed), project());
        session.run(Edit::RemoveComponent("eye".into(), "Camera".into()));
        for _ in 0..STEPS {
            let edit = next_edit(&mut random, &mut session);
            let is_neutral = matches!(
                edit,
                Edit::Reparent { .. }
                    | Edit::Group
                    | Edit::Unpack
                    | Edit::Rename(..)
                    | Edit::MakePrefab(_)
            );
            let (mut before, what) = (
                picture(&session.0),
                format!(
                    "seed {seed}: {edit:?} on {:?} in {}",
                    session.0.selection(),
                    session.text()
                ),
            );
            let was_circular = has_pinned_camera(&session.0);
            session.refusal(edit);
            let is_neutral = is_neutral && !was_circular && !has_pinned_camera(&session.0);
            let mut after = picture(&session.0);
            if let Some(drawn) = drawn_by_a_game(&session.0) {
                assert_eq!(after, drawn, "{what}");
                played += 1;
            }
            [&mut before, &mut after]
                .into_iter()
                .for_each(|items| items.sort());
            assert!(
                !is_neutral || before == after,
                "{what}\nbecame {}",
                session.text()
            );
        }
    }
    assert!(played > seeds().end * 10);
}

/// Unless the current file is no scene that can be played, or has a camera to move what is pinned.
fn drawn_by_a_game(editor: &Editor) -> Option<Vec<Vec<i32>>> {
    let (mut game, mut world) = (editor.segue().clone(), World::new());
    let FileName::Scene(scene) = editor
        .current()
        .filter(|_| editor.view().frame() == Affine2::IDENTITY)?
    else {
        return None;
    };
    (game.project.start, game.threads) = (Some(scene.clone()), segue::Threads::InFrame);
    let request = game.install(&mut world)?;
    segue::frame(&mut world, 0.0);
    let layers = request
        .failure()
        .is_none()
        .then(|| segue::draw::everything(&mut world).layers)?;
    Some(places(
        layers
            .iter()
            .flat_map(|layer| &layer.items)
            .map(|item| (Affine2::IDENTITY, item)),
    ))
}
