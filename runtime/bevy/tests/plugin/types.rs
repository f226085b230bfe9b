//! Components are found by reflection, and exported for the editor.

use bevy::prelude::*;
use segue_bevy::prelude::*;
use segue_bevy::segue::format::schema::{Meaning, Type};
use segue_bevy::segue::format::{Schema, TextFile, check_component};
use segue_bevy::segue::{self, Data, Types};

use crate::game::Game;

/// Lights the way.
#[derive(Component, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[require(Warm)]
struct Torch {
    /// How far it shines.
    #[reflect(@0.1..=2.5_f32)]
    reach: f32,
    tint: Color,
    flame: Handle<Image>,
    fuel: Fuel,
    lights: Address,
    bearer: Option<Entity>,
    mesh: Handle<Mesh>,
}

impl Default for Torch {
    fn default() -> Self {
        Self {
            reach: 1.0,
            tint: Color::srgb(1.0, 0.0, 0.0),
            flame: default(),
            fuel: Fuel::Oil,
            lights: default(),
            bearer: None,
            mesh: default(),
        }
    }
}

#[derive(Debug, PartialEq, Reflect)]
enum Fuel {
    Oil,
    Logs(#[reflect(@1..)] u8),
}

#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Warm;

#[derive(Component, Default, Reflect)]
#[reflect(Component, Default, Saved)]
struct Opened;

#[derive(Component, Default, Reflect)]
struct NoAttributes;

#[derive(Component, Reflect)]
#[reflect(Component)]
struct NoDefault;

#[derive(Component, Default, Reflect)]
#[reflect(Component, Default)]
struct Trigger;

mod east {
    use bevy::prelude::*;

    #[derive(Component, Default, Reflect)]
    #[reflect(Component, Default)]
    pub struct Wind(pub u8);
}

mod west {
    use bevy::prelude::*;

    #[derive(Component, Default, Reflect)]
    #[reflect(Component, Default)]
    pub struct Wind;

    /// No component, so it does not stand in the way of one.
    #[derive(Reflect)]
    pub struct Torch;
}

fn with(components: &str) -> Game {
    Game::new(&[(
        "a",
        &format!(r#""it": (persist: Remember, components: [{components}])"#),
    )])
}

#[test]
fn a_reflected_component_loads_with_what_it_requires() {
    let game =
        with(r##"Torch(tint: "#00ff00", flame: "dot.png", fuel: Logs(2)), Visibility(Hidden)"##);
    let server = game.world().resource::<AssetServer>();
    let expected = Torch {
        tint: Color::srgb(0.0, 1.0, 0.0),
        flame: server.get_handle("dot.png").unwrap(),
        fuel: Fuel::Logs(2),
        ..default()
    };
    assert_eq!(*game.get::<Torch>("it"), expected);
    assert!(server.is_loaded(&expected.flame) && game.has::<Warm>("it"));
    assert_eq!(*game.get::<Visibility>("it"), Visibility::Hidden);
}

#[test]
fn another_crates_enum_needs_no_default() {
    use avian2d::prelude::ColliderConstructor;
    let game = with("ColliderConstructor(Rectangle(x_length: 20, y_length: 8))");
    let expected = ColliderConstructor::Rectangle {
        x_length: 20.0,
        y_length: 8.0,
    };
    assert_eq!(*game.get::<ColliderConstructor>("it"), expected);
}

#[test]
fn built_in_names_win_and_bevys_other_types_leave_theirs_free() {
    let game = with("Trigger(size: (3, 3)), Button(), Key(opens: 1), Circle, Time");
    assert!(game.has::<segue::components::Trigger>("it") && !game.has::<Trigger>("it"));
    assert!(game.has::<segue::components::Button>("it"));
    assert_eq!(
        Vec::from_iter(game.get::<Data>("it").names()),
        ["Key", "Circle", "Time"]
    );
}

#[test]
fn a_missing_attribute_is_an_error_that_names_the_mend() {
    for name in ["NoAttributes", "NoDefault"] {
        let failure = with(name).failure();
        assert!(
            failure.starts_with(&format!("a.scene.ron:1:52: `plugin::types::{name}`")),
            "{failure}"
        );
        assert!(
            failure.contains("`#[reflect(Component, Default)]`"),
            "{failure}"
        );
    }
}

#[test]
fn an_ambiguous_name_is_an_error_whose_mend_works() {
    let failure = with("Wind(3)").failure();
    assert!(
        failure.contains("`plugin::types::east::Wind` or `plugin::types::west::Wind`"),
        "{failure}"
    );
    assert!(failure.contains(".prefer::<"), "{failure}");

    let plugin = SeguePlugin::default().prefer::<east::Wind>();
    let game = Game::with(&[("a", r#""it": (components: [Wind(3)])"#)], plugin, |_| {});
    assert_eq!(game.get::<east::Wind>("it").0, 3);
}

#[test]
fn what_was_authored_or_marked_is_remembered_and_what_was_derived_is_not() {
    let mut game = with("Torch(), Sprite()");
    let flame = game.world().resource::<AssetServer>().load("dot.png");
    game.edit("it").insert((
        Opened,
        Visibility::Hidden,
        Torch {
            flame: flame.clone(),
            ..default()
        },
    ));
    game.perform(Action::go("b"));
    game.perform(Action::go("a"));
    assert_eq!(game.get::<Torch>("it").flame, flame);
    assert!(game.has::<Opened>("it"));
    assert_eq!(*game.get::<Visibility>("it"), Visibility::Inherited);
}

#[test]
fn a_field_that_no_file_could_hold_is_left_out_and_the_rest_is_remembered() {
    let mut game = with(r#"Torch(flame: "dot.png")"#);
    let bearer = Some(game.entity("it"));
    let flame = game.world_mut().add_asset(Image::default());
    let mesh = game.world_mut().add_asset(Rectangle::default());
    game.edit("it").insert(Torch {
        reach: 2.0,
        bearer,
        flame,
        mesh,
        ..default()
    });
    game.perform(Action::go("b"));
    game.perform(Action::go("a"));
    let flame = game.world().resource::<AssetServer>().load("dot.png");
    assert_eq!(
        *game.get::<Torch>("it"),
        Torch {
            reach: 2.0,
            flame,
            ..default()
        }
    );
}

fn export(existing: &[(&str, &str)]) -> String {
    let game = Game::with(existing, SeguePlugin::default().export_schema(), |_| {});
    std::fs::read_to_string(game.folder.path().join("schema.ron")).unwrap()
}

fn read(text: &str) -> Schema {
    let file = TextFile::new("schema.ron", text);
    Types::default().schema().with_file(&file).unwrap()
}

#[test]
fn the_export_has_the_games_components_with_defaults_docs_and_ranges() {
    let schema = read(&export(&[]));
    let torch = &schema.components["Torch"];
    assert_eq!(torch.doc, "Lights the way.");
    let defaults = r##"Torch(reach: 1, tint: "#ff0000", flame: "", fuel: Oil, lights: "")"##;
    assert_eq!(torch.defaults().to_string(), defaults);
    assert_eq!(torch.fields[0].doc, "How far it shines.");
    let types: Vec<_> = torch.fields.iter().map(|field| field.ty.clone()).collect();
    let expected = [
        Type::Within(Type::Float.into(), 0.1, 2.5),
        Type::Text(Meaning::Color),
        Type::Text(Meaning::Image),
        Type::Named("plugin::types::Fuel".into()),
        Type::Text(Meaning::Address),
    ];
    assert_eq!(types, expected);
    assert_eq!(check_component("Torch(fuel: Logs(0))", &schema).len(), 1);
    let refusal = |text| {
        check_component(text, &schema)
            .first()
            .map(|error| error.cause().message())
    };
    assert!(refusal("NoDefault").unwrap().contains("needs `Default`"));
    assert!(refusal("Wind(1)").unwrap().contains(".prefer::<"));
    let place = |name| schema.components.get_index_of(name);
    assert!(place("Torch") < place("ColliderDisabled"));
    let has = |name| schema.components.contains_key(name);
    assert_eq!(
        ["RigidBody", "Node", "Wind", "NoDefault"].map(has),
        [true, false, false, false]
    );
}

#[test]
fn an_export_replaces_an_earlier_one_but_not_a_file_written_by_hand() {
    let fresh = export(&[]);
    assert_eq!(
        export(&[("schema.ron", &fresh.replace("Torch", "Lamp"))]),
        fresh
    );
    assert_eq!(
        export(&[("schema.ron", "(components: [])")]),
        "(components: [])"
    );
}

/// Bevy's and Avian's components are a few hundred that were written with no thought of Segue.
#[test]
fn every_component_that_is_found_can_be_described_and_loaded_from_its_name() {
    let game = with("");
    let mut types = Types::default();
    types.discover(
        &game.world().resource::<AppTypeRegistry>().read(),
        &[],
        |_| false,
    );
    let schema = types.schema();
    assert!(schema.components.len() > 150);
    assert_eq!(
        read(&types.game_schema().to_file()).components.len(),
        schema.components.len()
    );
    for name in schema.components.keys() {
        let value = segue::live::merged(game.world(), game.entity("it"), &name.parse().unwrap());
        assert_eq!(value.unwrap().name(), Some(&**name));
    }
}
