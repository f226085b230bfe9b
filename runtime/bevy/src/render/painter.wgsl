// Textured triangles. See `Vertex` and `Mode` in painter.rs, and `Fill` for these numbers.

const LIVE = 0u;
const FROZEN = 1u;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    @location(2) @interpolate(flat, either) fill: u32,
}

@group(0) @binding(0) var live: texture_2d<f32>;
@group(0) @binding(1) var frozen: texture_2d<f32>;

@vertex
fn vertex(
    @location(0) position: vec2<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) fill: u32,
) -> Fragment {
    return Fragment(vec4(position, 0.0, 1.0), uv, vec4(color.rgb * color.a, color.a), fill);
}

fn texel(image: texture_2d<f32>, uv: vec2<f32>) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(image));
    return textureLoad(image, vec2<i32>(clamp(uv * size, vec2(0.0), size - 0.5)), 0);
}

fn to_srgb(color: vec4<f32>) -> vec4<f32> {
    let light = saturate(color);
    let curve = 1.055 * pow(light.rgb, vec3(1.0 / 2.4)) - 0.055;
    return vec4(select(curve, light.rgb * 12.92, light.rgb <= vec3(0.0031308)), light.a);
}

@fragment
fn blend(in: Fragment) -> @location(0) vec4<f32> {
    switch in.fill {
        case LIVE: { return to_srgb(texel(live, in.uv)) * in.color; }
        case FROZEN: { return to_srgb(texel(frozen, in.uv)) * in.color; }
        default: { return in.color; }
    }
}

@fragment
fn to_linear(in: Fragment) -> @location(0) vec4<f32> {
    let color = texel(live, in.uv);
    let curve = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curve, color.rgb / 12.92, color.rgb <= vec3(0.04045)), color.a);
}

@fragment
fn copy(in: Fragment) -> @location(0) vec4<f32> {
    return texel(live, in.uv);
}
