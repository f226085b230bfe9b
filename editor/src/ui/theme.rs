//! Every colour and measure of the window.

use eframe::egui::{
    self, Color32, CornerRadius, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2,
};

/// The colours of the panels.
pub struct Palette {
    pub ground: Color32,
    pub panel: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub text: Color32,
    pub text_strong: Color32,
    pub text_weak: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub error: Color32,
    pub error_ground: Color32,
    /// Behind a scene that has no background.
    pub canvas: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub const DARK: Palette = Palette {
    ground: rgb(0x14151a),
    panel: rgb(0x1e2027),
    raised: rgb(0x2b2e38),
    hovered: rgb(0x393d4a),
    text: rgb(0xc9ccd6),
    text_strong: rgb(0xf2f3f7),
    text_weak: rgb(0x8b90a0),
    accent: rgb(0xf7c95c),
    selected: rgb(0x544829),
    error: rgb(0xf27a70),
    error_ground: rgb(0x5c2626),
    canvas: rgb(0x17181e),
};

const LIGHT: Palette = Palette {
    ground: rgb(0xdfe1e7),
    panel: rgb(0xf7f8fa),
    raised: rgb(0xe6e8ee),
    hovered: rgb(0xd3d6df),
    text: rgb(0x2a2d36),
    text_strong: rgb(0x0e0f13),
    text_weak: rgb(0x5d6272),
    accent: rgb(0x824c00),
    selected: rgb(0xf8e0a6),
    error: rgb(0xb8291d),
    error_ground: rgb(0xf7cfca),
    canvas: rgb(0x4b4e5a),
};

/// Over the scene, in either theme.
pub const CHOSEN: Color32 = DARK.accent;
pub const GRID: Color32 = Color32::from_rgba_premultiplied(14, 14, 14, 16);
pub const CAMERA: Color32 = Color32::from_rgba_premultiplied(150, 150, 160, 160);
pub const SENSOR: Color32 = rgb(0xe08af0);
pub const AREA: Color32 = rgb(0x6fdcc8);
pub const SOLID: Color32 = rgb(0x5b9bd5);
pub const AXES: [Color32; 2] = [rgb(0xf2645a), rgb(0x86d957)];
/// How much of a neighbouring scene shows.
pub const DIMMED: f32 = 0.5;

pub const ROW: f32 = 22.0;
pub const INDENT: f32 = 14.0;
/// The width of the inspector's labels.
pub const LABEL: f32 = 82.0;
pub const ICON: f32 = 16.0;

pub fn of(ctx: &egui::Context) -> &'static Palette {
    palette(ctx.theme())
}

fn palette(theme: Theme) -> &'static Palette {
    match theme {
        Theme::Dark => &DARK,
        Theme::Light => &LIGHT,
    }
}

pub fn bar(fill: Color32) -> Frame {
    Frame::new()
        .fill(fill)
        .inner_margin(Margin::symmetric(8, 4))
}

pub fn pane() -> Frame {
    Frame::new().inner_margin(6)
}

/// Around one item of a list in the inspector.
pub fn card(ctx: &egui::Context) -> Frame {
    Frame::new()
        .stroke(Stroke::new(1.0, of(ctx).hovered))
        .corner_radius(4)
        .inner_margin(4)
}

pub fn install(ctx: &egui::Context) {
    egui_material_icons::initialize(ctx);
    // Or a search field would keep the keys through a drag out of its list.
    ctx.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
    });
    for theme in [Theme::Dark, Theme::Light] {
        ctx.style_mut_of(theme, |style| dress(style, palette(theme)));
    }
}

fn dress(style: &mut egui::Style, colors: &Palette) {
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
    ) = (colors.panel, colors.panel, colors.ground);
    (
        visuals.weak_text_color,
        visuals.error_fg_color,
        visuals.warn_fg_color,
    ) = (Some(colors.text_weak), colors.error, colors.accent);
    (visuals.selection.bg_fill, visuals.selection.stroke) =
        (colors.selected, Stroke::new(1.0, colors.accent));
    (visuals.window_stroke, visuals.text_cursor.stroke.color) =
        (Stroke::new(1.0, colors.hovered), colors.accent);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = colors.raised;
    for (state, fill, text) in [
        (&mut widgets.noninteractive, colors.panel, colors.text),
        (&mut widgets.inactive, colors.raised, colors.text),
        (&mut widgets.hovered, colors.hovered, colors.text_strong),
        (&mut widgets.active, colors.hovered, colors.text_strong),
        (&mut widgets.open, colors.hovered, colors.text_strong),
    ] {
        (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, text);
        (state.corner_radius, state.expansion) = (CornerRadius::same(4), 0.0);
    }
    // An empty checkbox has nothing else to show it.
    widgets.inactive.bg_fill = colors.hovered;
}
