// Laid rope or wire rope: strands wound one way, each made of yarns wound the other.
// Every leash whose style has no material is drawn with this.
shader_type spatial;

#include "tube.gdshaderinc"

uniform int strands : hint_range(2, 12) = 3;
/** Length of one full turn of a strand, in circumferences. */
uniform float lay : hint_range(0.5, 6.0) = 1.15;
/** Yarns seen across one strand. */
uniform float yarns : hint_range(1.0, 12.0) = 4.0;
/** How fast the yarns wind round their strand. */
uniform float yarn_twist : hint_range(-20.0, 20.0) = 9.0;
/** How much the fibres differ in shade. */
uniform float fuzz : hint_range(0.0, 1.0) = 0.6;
/** How deep the grooves between strands cut into the outline. */
uniform float relief : hint_range(0.0, 1.0) = 0.45;
uniform float roughness : hint_range(0.0, 1.0) = 0.9;
uniform float metallic : hint_range(0.0, 1.0) = 0.0;

void fragment() {
	float count = float(strands);
	float strand = count * (UV2.y - UV2.x / lay);
	float x = across(strand);
	float run = UV2.x + 0.5 * x * lay / (count * (1.0 + lay * lay));
	float yarn = yarns * 0.5 * asin(0.95 * x) + run * yarn_twist;
	float y = across(yarn);
	float which = mod(floor(strand), count);

	float strand_size = fwidth(strand);
	float strand_sharp = sharpness(strand_size);
	float yarn_sharp = sharpness(strand_size * yarns * 1.2);
	float fibre_sharp = sharpness(strand_size * yarns * 3.5);

	float crown = sqrt(1.0 - x * x);
	float fibre = random(vec2(floor(yarn * 4.0), which * 7.0 + floor(x * 1.5 + random(vec2(floor(yarn * 4.0), 1.0)))));
	float light = mix(0.8, 0.12 + 0.95 * crown * crown, strand_sharp);
	light *= mix(1.0, 1.14 - 0.42 * y * y, yarn_sharp);
	light *= 1.0 + fuzz * yarn_sharp * 0.6 * (random(vec2(floor(yarn), which)) - 0.5);
	light *= 1.0 + fuzz * fibre_sharp * 0.9 * (fibre - 0.5);

	// A groove is seen through at the tube's outline, unless the strands behind it fill it.
	vec3 eye = PROJECTION_MATRIX[3][3] == 1.0 ? vec3(0.0, 0.0, 1.0) : VIEW;
	float side_on = max(length(cross(eye, TANGENT)), 0.01);
	float facing = max(dot(NORMAL, eye) / side_on, 0.15);
	float sunk = relief * yarn_sharp * smoothstep(0.6, 1.0, side_on) * (1.0 - crown) / count;
	if (facing * facing < 1.0 - (1.0 - sunk) * (1.0 - sunk)) {
		discard;
	}

	vec2 over_strand = normalize(vec2(-1.0 / lay, 1.0));
	vec2 over_yarn = normalize(over_strand * yarns * count + vec2(yarn_twist, 0.0));
	vec2 tilt = over_strand * x * 0.9 * strand_sharp + over_yarn * y * 0.45 * yarn_sharp;
	NORMAL = normalize(NORMAL + TANGENT * tilt.x - BINORMAL * tilt.y);
	ALBEDO = shaded(style_color(COLOR, OUTPUT_IS_SRGB), light, OUTPUT_IS_SRGB);
	ROUGHNESS = roughness;
	METALLIC = metallic;
	SPECULAR = 0.25 * light;
}
