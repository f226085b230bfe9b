// Draws one parallelogram or triangle for each instance. See `Instance` in batch.rs.

const TEXTURED = 0u;
const TRIANGLE = 1u;
const RECTANGLE = 2u;
const ELLIPSE = 3u;

struct Instance {
    @location(0) origins: vec4<f32>,
    @location(1) axes: vec4<f32>,
    @location(2) uv_axes: vec4<f32>,
    @location(3) color: vec4<f32>,
    @location(4) outline: vec4<f32>,
    @location(5) thickness: f32,
    @location(6) kind: u32,
}

struct View {
    @location(7) axes: vec4<f32>,
    @location(8) origin: vec2<f32>,
    @location(9) opacity: f32,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) uv_bounds: vec4<f32>,
    @location(2) @interpolate(flat, either) color: vec4<f32>,
    @location(3) @interpolate(flat, either) outline: vec4<f32>,
    @location(4) @interpolate(flat, either) thickness: f32,
    @location(5) @interpolate(flat, either) kind: u32,
}

@group(0) @binding(0) var image: texture_2d<f32>;

fn premultiplied(color: vec4<f32>) -> vec4<f32> {
    return vec4(color.rgb * color.a, color.a);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance, view: View) -> Fragment {
    let number = select(index, min(index, 2u), instance.kind == TRIANGLE);
    let corner = vec2(f32(number & 1u), f32(number >> 1u));
    let position = instance.origins.xy + instance.axes.xy * corner.x + instance.axes.zw * corner.y;
    let first = instance.origins.zw;
    let last = first + instance.uv_axes.xy + instance.uv_axes.zw;
    return Fragment(
        vec4(view.origin + view.axes.xy * position.x + view.axes.zw * position.y, 0.0, 1.0),
        first + instance.uv_axes.xy * corner.x + instance.uv_axes.zw * corner.y,
        select(vec4(min(first, last), max(first, last)), vec4(0.0, 0.0, 1.0, 1.0), instance.kind == TRIANGLE),
        premultiplied(instance.color) * view.opacity,
        premultiplied(instance.outline) * view.opacity,
        instance.thickness,
        instance.kind,
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let across = dpdx(in.uv);
    let down = dpdy(in.uv);
    if in.kind <= TRIANGLE {
        // The nudge settles a pixel that lies just between two texels. The clamp keeps a sheet's
        // neighbouring picture out.
        let size = vec2<f32>(textureDimensions(image));
        let texel = (in.uv + (across + down) * 0.01) * size;
        let inside = clamp(texel, in.uv_bounds.xy * size + 0.01, in.uv_bounds.zw * size - 0.01);
        let safe = clamp(inside, vec2(0.0), size - 0.5);
        return premultiplied(textureLoad(image, vec2<i32>(safe), 0)) * in.color;
    }

    // For a shape, `uv` is the position from its middle, in its own units.
    let half = in.uv_bounds.zw;
    let pixel = max(length(across), length(down));
    var depth = min(half.x - abs(in.uv.x), half.y - abs(in.uv.y));
    var coverage = 1.0;
    if in.kind == ELLIPSE {
        let radius = length(in.uv / half);
        depth = (1.0 - radius) * max(radius, 1e-4) / max(length(in.uv / (half * half)), 1e-4 / min(half.x, half.y));
        coverage = saturate(depth / pixel + 0.5);
    }
    // An outline is at least a pixel thick, so that it does not vanish when zoomed out.
    let edge = select(0.0, saturate((max(in.thickness, pixel) - depth) / pixel + 0.5), in.thickness > 0.0);
    return mix(in.color, in.outline + in.color * (1.0 - in.outline.a), edge) * coverage;
}
