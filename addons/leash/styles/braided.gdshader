// A woven sheath, as on bungee cord and climbing rope: two sets of ribbons, over and under.
shader_type spatial;

#include "tube.gdshaderinc"

/** Ribbons that wind each way. */
uniform int ribbons : hint_range(2, 24) = 8;
/** Length of one full turn of a ribbon, in circumferences. */
uniform float lay : hint_range(0.5, 6.0) = 1.3;
/** One ribbon in each set has this colour; its alpha says how strongly. */
uniform vec4 fleck_color : source_color = vec4(0.95, 0.93, 0.85, 1.0);
uniform float roughness : hint_range(0.0, 1.0) = 0.55;

const float THREADS = 4.0;

void fragment() {
	float count = float(ribbons);
	vec2 weave = count * (UV2.y + vec2(-1.0, 1.0) * UV2.x / lay);
	float size = max(fwidth(weave.x), fwidth(weave.y));
	float sharp = sharpness(size);
	float thread_sharp = sharpness(size * THREADS);

	bool first_on_top = mod(floor(weave.x) + floor(weave.y), 2.0) < 0.5;
	vec2 top = first_on_top ? weave : weave.yx;
	float hand = first_on_top ? -1.0 : 1.0;
	float side = across(top.x);
	float dive = across(top.y);
	float thread = across(top.x * THREADS);

	float light = mix(0.8, (1.08 - 0.6 * pow(abs(dive), 3.0)) * (1.0 - 0.5 * pow(abs(side), 6.0)), sharp);
	light *= mix(1.0, 1.1 - 0.3 * thread * thread, thread_sharp);
	float fleck = mix(1.0 / count, float(mod(floor(top.x), count) < 0.5), sharpness(size * 0.5)) * fleck_color.a;

	vec2 tilt = normalize(vec2(-hand / lay, 1.0)) * dive * 0.45 * sharp;
	tilt += normalize(vec2(hand / lay, 1.0)) * (side * 0.2 * sharp + thread * 0.3 * thread_sharp);
	NORMAL = normalize(NORMAL + TANGENT * tilt.x - BINORMAL * tilt.y);
	vec3 color = mix(style_color(COLOR, OUTPUT_IS_SRGB), fleck_color.rgb, fleck);
	ALBEDO = shaded(color, light, OUTPUT_IS_SRGB);
	ROUGHNESS = roughness;
}
