//! A verb as a button, as a menu's item, and as a shortcut.

use eframe::egui::{self, Button, Event, Ui};

use super::{Menu, State, Verb};
use crate::ui::dock::Pane;
use crate::ui::widgets::{flat_button, icon};
use crate::ui::{Intent, game, theme};

impl Verb {
    /// Its first shortcut, as this system writes it.
    pub fn keys(self, ctx: &egui::Context) -> String {
        self.listing()
            .shortcuts
            .first()
            .map(|keys| ctx.format_shortcut(keys))
            .unwrap_or_default()
    }

    /// Whether it is heard even while a text field, a list or a game has the keys.
    fn is_global(self) -> bool {
        use Verb::*;
        matches!(
            self,
            NewScene
                | Open
                | Save
                | SaveAs
                | CloseTab
                | Quit
                | Palette
                | Find
                | NextTab
                | PreviousTab
                | Play
                | PlayProject
                | Pause
                | Step
                | Stop
                | RunGame
        )
    }
}

impl State<'_> {
    /// A verb's icon, to click.
    pub fn button(self, ui: &mut Ui, verb: Verb, intents: &mut Vec<Intent>) {
        let (listing, keys) = (verb.listing(), verb.keys(ui));
        let tip = if keys.is_empty() {
            listing.label.to_owned()
        } else {
            format!("{} ({keys})", listing.label)
        };
        let button = ui.add_enabled_ui(verb.is_enabled(self), |ui| {
            flat_button(ui, listing.icon, listing.label, verb.is_on(self))
        });
        intents.extend(
            button
                .inner
                .on_hover_text(&tip)
                .on_disabled_hover_text(tip)
                .clicked()
                .then(|| verb.into()),
        );
    }

    /// The items of a menu.
    pub fn menu(self, ui: &mut Ui, groups: Menu, intents: &mut Vec<Intent>) {
        ui.set_min_width(220.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            intents.extend(
                group
                    .iter()
                    .filter(|&&verb| self.item(ui, verb))
                    .map(|&verb| verb.into()),
            );
        }
    }

    fn item(self, ui: &mut Ui, verb: Verb) -> bool {
        let listing = verb.listing();
        let step = self.editor.and_then(|editor| match verb {
            Verb::Undo => editor.history().next_undo(),
            Verb::Redo => editor.history().next_redo(),
            _ => None,
        });
        let label = step.map_or(listing.label.to_owned(), |step| {
            format!("{} {step}", listing.label)
        });
        let button = Button::selectable(
            verb.is_on(self),
            (icon(listing.icon).color(theme::of(ui).text_weak), &*label),
        )
        .shortcut_text(verb.keys(ui));
        ui.add_enabled(verb.is_enabled(self), button)
            .accessible_name(format!("{label} in menu"))
            .clicked()
    }
}

/// Takes the shortcuts that were pressed in this frame. `focus` is the panel that was last used.
pub(in crate::ui) fn shortcuts(
    ctx: &egui::Context,
    state: State,
    focus: Option<Pane>,
) -> Vec<Intent> {
    let typing = ctx.text_edit_focused() || egui::Popup::is_any_open(ctx);
    let playing = game::has_keys(ctx);
    let is_heard = |verb: &Verb| {
        verb.is_global() || !typing && (!playing || matches!(verb, Verb::Undo | Verb::Redo))
    };
    let mut keys = Vec::from_iter(Verb::all().filter(is_heard).flat_map(|verb| {
        verb.listing()
            .shortcuts
            .into_iter()
            .map(move |keys| (verb, keys))
    }));
    // Among fields, a stray letter was meant for one of them, and must not change the scene.
    let is_stray = |verb: &Verb, keys: &egui::KeyboardShortcut| {
        matches!(verb, Verb::Flip(_) | Verb::Hide | Verb::Lock) && keys.modifiers.is_none()
    };
    keys.retain(|(verb, keys)| !(focus.is_some_and(Pane::is_form) && is_stray(verb, keys)));
    // egui takes Ctrl+Shift+S for Ctrl+S too, so the longer one has to be asked for first.
    keys.sort_by_key(|(_, keys)| !keys.modifiers.shift);
    keys.retain(|(_, keys)| ctx.input_mut(|input| input.consume_shortcut(keys)));
    let (mut verbs, mut pasted) = (
        Vec::from_iter(keys.into_iter().map(|(verb, _)| verb)),
        Vec::new(),
    );
    // The system reports the clipboard's keys as events of their own.
    for event in ctx
        .input(|input| input.events.clone())
        .into_iter()
        .filter(|_| !typing)
    {
        match event {
            Event::Copy if !focus.is_some_and(Pane::shows_text) => verbs.push(Verb::Copy),
            Event::Cut => verbs.push(Verb::Cut),
            Event::Paste(text) if Verb::Paste.is_enabled(state) => pasted.push(Intent::Paste(text)),
            _ => {}
        }
    }
    verbs
        .into_iter()
        .filter(|verb| verb.is_enabled(state))
        .map(Intent::Verb)
        .chain(pasted)
        .collect()
}
