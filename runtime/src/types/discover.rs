//! Finds a program's components in its type registry, so that none is registered twice.

use std::any::TypeId;
use std::collections::BTreeMap;

use bevy_ecs::reflect::{ReflectComponent, ReflectResource};
use bevy_reflect::std_traits::ReflectDefault;
use bevy_reflect::{TypeRegistration, TypeRegistry};

use super::{ComponentType, Origin, ReflectSaved, Refusal, Saving, Types};

/// Crates that are no game's, whatever the engine.
const LIBRARIES: [&str; 6] = ["core", "alloc", "std", "glam", "segue", "segue_format"];

impl Types {
    /// Lets files name every component in `registry` that has `#[reflect(Component, Default)]`.
    ///
    /// A name that is taken already stays as it is. A file that uses a name which several
    /// components share, none of them `preferred`, or that of a type without those attributes,
    /// fails with the mend.
    ///
    /// `is_engine` tells the engine's crates from the game's. The engine's types are not the game's
    /// to mend or to export, and leave their names free unless they can be used.
    pub fn discover(
        &mut self,
        registry: &TypeRegistry,
        preferred: &[TypeId],
        is_engine: impl Fn(&str) -> bool,
    ) {
        let origin = |ty: &TypeRegistration| match ty.type_info().ty().crate_name() {
            Some(name) if !LIBRARIES.contains(&name) && !is_engine(name) => Origin::Game,
            _ => Origin::Engine,
        };
        let mut found = Vec::new();
        for (name, mut namesakes) in self.candidates(registry, origin) {
            narrow(&mut namesakes, |ty| preferred.contains(&ty.type_id()));
            // The game's own component may share its name with a type that is not one.
            if namesakes
                .iter()
                .any(|ty| is_component(ty) && origin(ty) == Origin::Game)
            {
                narrow(&mut namesakes, is_component);
            }
            let examined = match namesakes[..] {
                [only] => self
                    .examine(only, origin(only), registry)
                    .ok_or_else(|| lacks_attributes(only)),
                _ => Err(is_ambiguous(name, &namesakes)),
            };
            match examined {
                Ok(component) => found.push(component),
                Err(mend) => {
                    let is_component = namesakes.into_iter().any(is_component);
                    self.refused.insert(name, Refusal { mend, is_component });
                }
            }
        }
        self.push_by_crate(found);
        self.discover_resources(registry);
    }

    /// # Panics
    ///
    /// If a resource that is marked as saved has no default.
    fn discover_resources(&mut self, registry: &TypeRegistry) {
        let marked = registry
            .iter()
            .filter(|ty| ty.contains::<ReflectResource>() && ty.contains::<ReflectSaved>());
        let mut marked = Vec::from_iter(marked);
        marked.sort_by_key(|ty| ty.type_info().type_path());
        for ty in marked {
            let resource = self.examine(ty, Origin::Resource, registry).unwrap_or_else(|| {
                panic!("to be saved, `{}` needs `Default` and `#[reflect(Resource, Default, Saved)]`", ty.type_info().type_path())
            });
            self.push(resource);
        }
    }

    /// The types that each name which is still free could mean.
    fn candidates<'r>(
        &self,
        registry: &'r TypeRegistry,
        origin: impl Fn(&TypeRegistration) -> Origin,
    ) -> BTreeMap<&'static str, Vec<&'r TypeRegistration>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for ty in registry
            .iter()
            .filter(|ty| !ty.contains::<ReflectResource>())
        {
            let name = ty.type_info().ty().short_path();
            let is_free = self.index_of(name).is_none() && !Self::RESERVED.contains(&name);
            let is_usable = is_component(ty) && ty.contains::<ReflectDefault>();
            if is_free && !name.contains('<') && (is_usable || origin(ty) == Origin::Game) {
                by_name.entry(name).or_default().push(ty);
            }
        }
        by_name
    }

    /// Small crates first: the editor lists components in this order, and a game has fewer than
    /// its physics plugin.
    fn push_by_crate(&mut self, found: Vec<ComponentType>) {
        let crate_of =
            |component: &ComponentType| self.forms[component.form].info?.ty().crate_name();
        let mut by_crate = BTreeMap::<_, Vec<_>>::new();
        for component in found {
            by_crate
                .entry(crate_of(&component))
                .or_default()
                .push(component);
        }
        let mut crates = Vec::from_iter(by_crate.into_values());
        crates.sort_by_key(Vec::len);
        crates
            .into_iter()
            .flatten()
            .for_each(|component| self.push(component));
    }

    /// An enum needs no `Default`, since a file names its variant.
    fn examine(
        &mut self,
        ty: &TypeRegistration,
        origin: Origin,
        registry: &TypeRegistry,
    ) -> Option<ComponentType> {
        let reflect = ty.data::<ReflectComponent>()?;
        let form = self.forms.add(ty.type_id(), registry);
        let is_whole_enum =
            || ty.type_info().as_enum().is_ok() && self.forms.concrete_blank(form).is_some();
        (ty.contains::<ReflectDefault>() || is_whole_enum()).then(|| ComponentType {
            name: ty.type_info().ty().short_path(),
            reflect: Some(reflect.clone()),
            saving: Saving::of(Some(ty.type_info()), ty.contains::<ReflectSaved>()),
            origin,
            form,
        })
    }
}

/// Keeps those that are `wanted`, if any is.
fn narrow(types: &mut Vec<&TypeRegistration>, wanted: impl Fn(&TypeRegistration) -> bool) {
    if types.iter().any(|ty| wanted(ty)) {
        types.retain(|ty| wanted(ty));
    }
}

fn is_component(ty: &TypeRegistration) -> bool {
    ty.contains::<ReflectComponent>()
}

fn lacks_attributes(ty: &TypeRegistration) -> String {
    format!(
        "`{}` needs `Default` and `#[reflect(Component, Default)]`; if it is not yours, name a \
         component that has `#[require]` for it",
        ty.type_info().type_path()
    )
}

fn is_ambiguous(name: &str, types: &[&TypeRegistration]) -> String {
    let mut paths: Vec<_> = types.iter().map(|ty| ty.type_info().type_path()).collect();
    paths.sort_unstable();
    format!(
        "`{name}` could be `{}`; choose one with `.prefer::<…>()` on the plugin, or rename yours",
        paths.join("` or `")
    )
}
