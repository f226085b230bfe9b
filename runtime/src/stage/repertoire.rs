//! The transitions that a project names, with the effects that its game has registered.

use indexmap::IndexMap;
use segue_format::{Cause, Color, Effect, Noun, Transition, TransitionName};

use super::Failure;
use super::curtain::Plan;
use crate::draw::Effects;

#[derive(Debug, Default)]
pub(super) struct Repertoire {
    pub transitions: IndexMap<TransitionName, Transition>,
    pub effects: Effects,
}

impl Repertoire {
    pub fn plan(&self, name: Option<&TransitionName>) -> Result<Option<Plan>, Failure> {
        let Some(name) = name else { return Ok(None) };
        let unknown = || {
            Failure::Named(Cause::unknown(
                Noun::Transition,
                name,
                self.transitions.keys(),
            ))
        };
        let mut plan = Plan {
            transition: self.transitions.get(name).ok_or_else(unknown)?.clone(),
            custom: None,
        };
        if let Effect::Custom(name) = &plan.transition.effect {
            match self.effects.custom.get(name) {
                Some(custom) => plan.custom = Some(custom.clone()),
                None if self.effects.fades_for_unknown => {
                    plan.transition.effect = Effect::Fade {
                        color: Color::BLACK,
                    };
                }
                None => return Err(Failure::UnknownEffect(name.clone())),
            }
        }
        Ok(Some(plan))
    }
}
