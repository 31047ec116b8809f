// A soft chequerboard in world space, which shows distance and speed.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec3 other_color : source_color;
uniform float size = 2.0;

varying vec2 tile;

void vertex() {
	tile = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz / size;
}

void fragment() {
	// Each edge is blurred over one pixel, so far tiles blend rather than shimmer.
	vec2 side = clamp(sin(PI * tile) / (PI * fwidth(tile) + 1e-5), -1.0, 1.0);
	ALBEDO = mix(color, other_color, 0.5 + 0.5 * side.x * side.y);
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
