//! Decodes a [`Value`], as scripts, requests and saves hold components.

use bevy_reflect::{PartialReflect, Reflect};
use segue_format::{FileName, Reader, Result, Value};

use super::{ComponentIndex, Findings, Types};

impl Types {
    /// Lays a component over `target`. A field that its type does not have is an error.
    pub(crate) fn overlay(
        &self,
        index: ComponentIndex,
        over: &Value,
        target: &mut dyn PartialReflect,
    ) -> Result<()> {
        let findings = self.read(index, over, target)?;
        findings
            .unknown_fields
            .into_iter()
            .next()
            .map_or(Ok(()), Err)
    }

    /// The same for each field by itself. One that does not fit is left as it is, and `skip` is told why.
    pub(crate) fn overlay_what_fits(
        &self,
        index: ComponentIndex,
        over: &Value,
        target: &mut dyn Reflect,
        skip: &mut impl FnMut(String),
    ) {
        let mut trial = self.copy(index, target);
        let read = self.read(index, over, &mut *trial);
        let name = self.get(index).name;
        match read {
            Ok(findings) => {
                findings
                    .unknown_fields
                    .iter()
                    .for_each(|error| skip(error.to_string()));
                _ = target.set(trial);
            }
            Err(error) => match over.fields() {
                [] => skip(format!("in `{name}`, {error}")),
                [(field, _)] => skip(format!("in `{name}.{field}`, {error}")),
                fields => {
                    for (field, value) in fields {
                        self.overlay_what_fits(
                            index,
                            &Value::named(name, [(&**field, value.clone())]),
                            target,
                            skip,
                        );
                    }
                }
            },
        }
    }

    /// The assets and the prefabs that a component names.
    pub(crate) fn files_in(&self, component: &Value) -> impl Iterator<Item = FileName> + use<> {
        let ty = component
            .name()
            .and_then(|name| self.index_of(name))
            .filter(|_| has_text(component));
        let findings = ty.and_then(|ty| self.read(ty, component, &mut *self.default_of(ty)).ok());
        findings.unwrap_or_default().files.into_keys()
    }

    fn read(
        &self,
        index: ComponentIndex,
        over: &Value,
        target: &mut dyn PartialReflect,
    ) -> Result<Findings> {
        let mut findings = Findings::default();
        self.decode(
            index,
            &mut Reader::new(&over.to_string(), 0),
            target,
            &mut findings,
            None,
        )?;
        Ok(findings)
    }
}

fn has_text(value: &Value) -> bool {
    let mut inner = value
        .items()
        .iter()
        .chain(value.fields().iter().map(|(_, field)| field));
    matches!(value, Value::Text(_) | Value::Map(_)) || inner.any(has_text)
}
