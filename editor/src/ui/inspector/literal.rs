//! The widgets for numbers, words, colours, and values as they are written.

use std::cell::Cell;

use eframe::egui::{self, DragValue, RichText, Slider, SliderClamping, TextEdit, Ui};
use segue_format::schema::Type;
use segue_format::{Cause, Color, Value};

use crate::ui::theme;

/// A slider for a number with both ends to its range. It leaves room for the [`number`].
pub(super) fn slider(ui: &mut Ui, name: &str, ty: &Type, value: &mut Value) {
    let (ty, range) = ty.unbounded();
    let range = range.filter(|range| (range.end() - range.start()).is_finite());
    let (Some(range), Some(mut number)) = (range, value.as_f64()) else {
        return;
    };
    let slider = Slider::new(&mut number, range)
        .show_value(false)
        .clamping(SliderClamping::Edits);
    let slider = if *ty == Type::Float {
        slider
    } else {
        slider.integer()
    };
    ui.spacing_mut().slider_width = (ui.available_width() - 64.0).max(24.0);
    let response = ui
        .scope_builder(steady(ui, (name, "slider")), |ui| ui.add(slider))
        .inner;
    if response.accessible_name(format!("Slide {name}")).changed() {
        *value = number.into();
    }
}

/// A widget's id is otherwise counted from its neighbours, and would change under the pointer when
/// the first edit brings a revert button.
pub(super) fn steady(ui: &Ui, name: impl egui::AsIdSalt) -> egui::UiBuilder {
    egui::UiBuilder::new().scope_id(ui.make_persistent_id(name))
}

pub(super) fn number(
    ui: &mut Ui,
    name: &str,
    prefix: &str,
    ty: &Type,
    value: &mut Value,
    width: f32,
) {
    // A drag works in `f64`, which would spoil a larger whole number.
    let Some(old) = value.as_f64().filter(|number| number.abs() < 1e15) else {
        return ron(ui, name, value);
    };
    let (ty, range) = ty.unbounded();
    let mut new = old;
    let speed = if old.abs() < 4.0 && *ty == Type::Float {
        0.05
    } else {
        0.5
    };
    let complaint = Cell::new(None);
    let parse = |text: &str| {
        let parsed = parse_number(text, matches!(ty, Type::Int(..)));
        complaint.set(parsed.clone().err());
        parsed.ok()
    };
    let mut drag = DragValue::new(&mut new)
        .speed(speed)
        .custom_parser(parse)
        .custom_formatter(|number, _| number.to_string())
        .clip_text(true);
    if let Type::Int(min, max) = *ty {
        drag = drag
            .range(min as f64..=max as f64)
            .clamp_existing_to_range(false)
            .max_decimals(0);
    }
    if let Some(range) = range {
        drag = drag.range(range).clamp_existing_to_range(false);
    }
    if !prefix.is_empty() {
        drag = drag.prefix(RichText::new(format!("{prefix} ")).weak());
    }
    let size = [width.max(24.0), ui.spacing().interact_size.y];
    let response = ui
        .scope_builder(steady(ui, name), |ui| ui.add_sized(size, drag))
        .inner
        .accessible_name(name);
    if let Some(complaint) = complaint.take().filter(|_| !response.has_focus()) {
        complain(ui, complaint);
    }
    if new != old && new.is_finite() {
        *value = match (ty, &*value) {
            (Type::Int(..), _) => Value::Int(new.round() as i128),
            // With no schema, how a number is written is all that says whether it may have a fraction.
            (Type::Any, Value::Float(_)) => Value::Float(new),
            _ => new.into(),
        };
    }
}

/// Takes a decimal comma too, unless it could as well be marking thousands.
fn parse_number(text: &str, whole: bool) -> Result<f64, String> {
    let text = text.trim();
    let ambiguous = text
        .split_once(',')
        .is_some_and(|(first, rest)| rest.len() == 3 && first.trim_start_matches('-') != "0");
    match text.replace(',', ".").parse::<f64>() {
        Ok(_) if ambiguous => Err(format!(
            "\"{text}\" could be {} or {}",
            text.replace(',', ""),
            text.replace(',', ".")
        )),
        Ok(number) if whole && number.fract() != 0.0 => {
            Err(format!("\"{text}\" is not a whole number"))
        }
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(format!("\"{text}\" is not a number")),
    }
}

/// Notes that a field was left with text that means nothing, for [`take_complaint`].
fn complain(ui: &Ui, complaint: String) {
    ui.data_mut(|data| data.insert_temp(egui::Id::unique("complaint"), complaint));
}

pub(super) fn take_complaint(ui: &Ui) -> Option<String> {
    ui.data_mut(|data| data.remove_temp(egui::Id::unique("complaint")))
}

pub(super) fn words(ui: &mut Ui, name: &str, text: &mut String) {
    let is_plain_enter = |event: &_| matches!(event, egui::Event::Key { key: egui::Key::Enter, pressed: true, modifiers, .. } if !modifiers.shift);
    let enter = egui::KeyboardShortcut::new(egui::Modifiers::SHIFT, egui::Key::Enter);
    let field = TextEdit::multiline(text)
        .id_salt(name)
        .desired_rows(1)
        .desired_width(f32::INFINITY)
        .return_key(enter);
    let response = ui
        .add(field)
        .accessible_name(name)
        .on_hover_text("Shift+Enter starts a new line");
    if response.has_focus() && ui.input(|input| input.events.iter().any(is_plain_enter)) {
        response.surrender_focus();
    }
}

pub(super) fn color(ui: &mut Ui, name: &str, text: &mut String) {
    let old: Color = text.parse().unwrap_or_default();
    let mut new = old;
    ui.color_edit_button_srgba_unmultiplied(&mut new.0)
        .accessible_name(format!("Pick {name}"));
    let typed = parsed(ui, name, text, |text| {
        format!("#{}", text.trim().trim_start_matches('#')).parse::<Color>()
    });
    if let Some(new) = typed.or((new != old).then_some(new)) {
        *text = new.to_string();
    }
}

pub(super) fn character(ui: &mut Ui, name: &str, character: &mut char) {
    let one = |text: &str| {
        text.parse()
            .map_err(|_| Cause::Invalid("it has to be one character".to_owned()))
    };
    *character = parsed(ui, name, &character.to_string(), one).unwrap_or(*character);
}

/// A value as RON.
pub(super) fn ron(ui: &mut Ui, name: &str, value: &mut Value) {
    if let Some(new) = parsed(ui, name, &value.to_string(), |text| {
        text.parse()
            .map_err(|error: segue_format::Error| error.cause().clone())
    }) {
        *value = new;
    }
}

/// A text field that keeps what is typed while it has the focus, and gives a value each time that
/// parses. Until it does, it is red.
pub(super) fn parsed<T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    parse: impl Fn(&str) -> Result<T, Cause>,
) -> Option<T> {
    let id = ui.make_persistent_id(name);
    let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = typed
        .clone()
        .filter(|_| ui.memory(|memory| memory.has_focus(id)))
        .unwrap_or_else(|| shown.to_owned());
    let color = parse(&text).is_err().then_some(theme::of(ui).error);
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .text_color_opt(color)
        .desired_width(f32::INFINITY);
    let response = ui.add(field).accessible_name(name);
    let value = response.changed().then(|| parse(&text).ok()).flatten();
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    } else if let Some(last) = if response.changed() {
        Some(text)
    } else {
        typed
    } && let Err(cause) = parse(&last)
        && last != shown
        && !ui.input(|input| input.key_pressed(egui::Key::Escape))
    {
        complain(ui, format!("{last} was not taken: {}", cause.message()));
    }
    value
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn a_comma_is_a_decimal_point_unless_it_could_mark_thousands() {
        let parsed = ["1,5", " 1.5 ", "-0,125", "1,000"].map(|text| parse_number(text, false).ok());
        assert_eq!(parsed, [Some(1.5), Some(1.5), Some(-0.125), None]);
    }
}
