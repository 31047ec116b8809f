// What a leash's mesh gives a shader:
//   UV      metres along the rope from A, and round it
//   UV2     the same in circumferences, so y runs from 0 to 1 at any width
//   COLOR   the style's colour, in sRGB
//   TANGENT along the rope; BINORMAL against UV.y

vec3 style_color(vec4 color, bool output_is_srgb) {
	vec3 linear = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
	return output_is_srgb ? color.rgb : mix(color.rgb / 12.92, linear, step(0.04045, color.rgb));
}

// Darkens or brightens alike in every renderer.
vec3 shaded(vec3 color, float light, bool output_is_srgb) {
	return color * (output_is_srgb ? pow(light, 1.0 / 2.2) : light);
}

float random(vec2 cell) {
	vec3 mixed = fract(cell.xyx * vec3(0.1731, 0.2357, 0.1193));
	mixed += dot(mixed, mixed.zxy + 19.19);
	return fract(mixed.x * mixed.y + mixed.z * mixed.x);
}

// 1 while a stripe is several pixels wide, and 0 before it can shimmer.
float sharpness(float stripes_per_pixel) {
	return 1.0 - smoothstep(0.2, 0.6, stripes_per_pixel);
}

// From -1 to 1 across each stripe.
float across(float stripes) {
	return fract(stripes) * 2.0 - 1.0;
}
