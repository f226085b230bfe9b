//! The tabs of the open scenes and prefabs.

use eframe::egui::{self, Button, RichText, Ui};
use egui_material_icons::icons;
use segue_format::FileName;

use crate::editing::{Command, Standing};
use crate::ui::widgets::{icon, icon_button};
use crate::ui::{Context, Intent, kinds, theme};

#[derive(Default)]
pub(super) struct Tabs {
    /// The one that was last scrolled to.
    shown: Option<FileName>,
}

impl Tabs {
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context) {
        let editor = context.editor;
        let is_new = std::mem::replace(&mut self.shown, editor.current().cloned()) != self.shown;
        egui::Frame::new()
            .inner_margin(egui::Margin {
                left: 4,
                right: 4,
                top: 4,
                bottom: 0,
            })
            .show(ui, |ui| {
                ui.style_mut().always_scroll_the_only_direction = true;
                egui::ScrollArea::horizontal()
                    .auto_shrink([false, true])
                    .show(ui, |ui| {
                        ui.horizontal(|ui| {
                            editor
                                .tabs()
                                .iter()
                                .for_each(|file| tab(ui, context, file, is_new))
                        });
                    });
            });
    }
}

fn tab(ui: &mut Ui, context: &mut Context, file: &FileName, is_new: bool) {
    let (colors, is_current) = (theme::of(ui), context.editor.current() == Some(file));
    let (name, standing) = (file.name(), context.editor.standing(file));
    let frame = egui::Frame::new()
        .corner_radius(4)
        .fill(if is_current {
            colors.raised
        } else {
            colors.panel
        })
        .inner_margin(egui::Margin {
            left: 6,
            ..Default::default()
        });
    let whole = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (leaf, color) = (
            name.rsplit('/').next().unwrap_or(name),
            if is_current {
                colors.text_strong
            } else {
                colors.text_weak
            },
        );
        let title = RichText::new(if standing == Standing::Saved {
            leaf.to_owned()
        } else {
            format!("{leaf} *")
        })
        .color(color);
        let picture = icon(kinds::of_file(Some(file)).1).color(if is_current {
            colors.accent
        } else {
            color
        });
        let response = ui
            .add(Button::new((picture, title)).frame(false))
            .accessible_name(format!("Tab {name}"))
            .on_hover_text(file.path());
        if icon_button(ui, icons::ICON_CLOSE, &format!("Close {name}")).clicked()
            || response.middle_clicked()
        {
            context.emit(Intent::CloseTab(file.clone()));
        } else if response.clicked() {
            context.emit(Command::Open(file.clone()));
        }
    });
    if is_current && is_new {
        whole.response.scroll_to_me(None);
    }
}
