//! Every colour and measure of the window.

use eframe::egui::{
    self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2,
};

pub const GROUND: Color32 = Color32::from_rgb(0x14, 0x15, 0x1a);
pub const PANEL: Color32 = Color32::from_rgb(0x1e, 0x20, 0x27);
pub const RAISED: Color32 = Color32::from_rgb(0x2b, 0x2e, 0x38);
pub const HOVERED: Color32 = Color32::from_rgb(0x39, 0x3d, 0x4a);
pub const TEXT: Color32 = Color32::from_rgb(0xc9, 0xcc, 0xd6);
pub const TEXT_STRONG: Color32 = Color32::from_rgb(0xf2, 0xf3, 0xf7);
pub const TEXT_WEAK: Color32 = Color32::from_rgb(0x8b, 0x90, 0xa0);
pub const ACCENT: Color32 = Color32::from_rgb(0xf7, 0xc9, 0x5c);
pub const SELECTED: Color32 = Color32::from_rgb(0x54, 0x48, 0x29);
pub const ERROR: Color32 = Color32::from_rgb(0xf2, 0x7a, 0x70);
pub const ERROR_GROUND: Color32 = Color32::from_rgb(0x5c, 0x26, 0x26);

/// In the scene view.
pub const CANVAS: Color32 = Color32::from_rgb(0x17, 0x18, 0x1e);
pub const GRID: Color32 = Color32::from_rgba_premultiplied(8, 8, 8, 8);
pub const CAMERA: Color32 = Color32::from_rgba_premultiplied(150, 150, 160, 160);
pub const SENSOR: Color32 = Color32::from_rgb(0xe0, 0x8a, 0xf0);
pub const AREA: Color32 = Color32::from_rgb(0x6f, 0xdc, 0xc8);
pub const SOLID: Color32 = Color32::from_rgba_premultiplied(60, 110, 150, 150);

pub const ROW: f32 = 22.0;
pub const INDENT: f32 = 14.0;
/// The width of the inspector's labels.
pub const LABEL: f32 = 78.0;
pub const ICON: f32 = 16.0;

pub fn bar(fill: Color32) -> Frame {
    Frame::new()
        .fill(fill)
        .inner_margin(Margin::symmetric(8, 4))
}

pub fn pane() -> Frame {
    Frame::new().inner_margin(6)
}

/// Around one item of a list in the inspector.
pub fn card() -> Frame {
    Frame::new()
        .stroke(Stroke::new(1.0, RAISED))
        .corner_radius(4)
        .inner_margin(4)
}

pub fn install(ctx: &egui::Context) {
    egui_material_icons::initialize(ctx);
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        for (text, size) in [
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Small, 11.0),
            (TextStyle::Heading, 16.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (
            visuals.panel_fill,
            visuals.window_fill,
            visuals.extreme_bg_color,
        ) = (PANEL, PANEL, GROUND);
        (
            visuals.weak_text_color,
            visuals.error_fg_color,
            visuals.warn_fg_color,
        ) = (Some(TEXT_WEAK), ERROR, ACCENT);
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (SELECTED, Stroke::new(1.0, ACCENT));
        (visuals.window_stroke, visuals.text_cursor.stroke.color) =
            (Stroke::new(1.0, HOVERED), ACCENT);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        for (state, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, HOVERED, TEXT_STRONG),
            (&mut widgets.active, HOVERED, TEXT_STRONG),
            (&mut widgets.open, HOVERED, TEXT_STRONG),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
            (state.corner_radius, state.expansion) = (CornerRadius::same(4), 0.0);
        }
    });
}
