// A chain of links. The tube is only a window: each pixel follows its ray into it until it meets a
// link, so the links are round, interlock and cast their own shadows with no further geometry.
shader_type spatial;

#include "tube.gdshaderinc"

/** Radius of the wire, as a share of the tube's. */
uniform float wire : hint_range(0.1, 0.3) = 0.24;
/** Distance from one link to the next, in the tube's radii. */
uniform float pitch : hint_range(1.4, 4.0) = 1.9;
uniform float roughness : hint_range(0.0, 1.0) = 0.38;
uniform float metallic : hint_range(0.0, 1.0) = 0.8;

// An eight-sided tube holds a circle this large.
const float OUTER = 0.92;
const int STEPS = 28;
const float CONTACT = 0.015;

// The chain's own space has z along the rope, and the tube's radius as its unit.
varying vec2 section;
varying vec3 axis_x;

void vertex() {
	float angle = TAU * UV2.y;
	bool cap = abs(dot(NORMAL, TANGENT)) > 0.5;
	vec3 outward = normalize(NORMAL - TANGENT * dot(NORMAL, TANGENT));
	section = cap ? vec2(0.0) : vec2(cos(angle), sin(angle));
	axis_x = mat3(MODELVIEW_MATRIX) * (outward * cos(angle) - cross(TANGENT, outward) * sin(angle));
}

// From the nearest point on the wire's centre line, for the links that lie in the xz plane.
vec3 from_flat_link(vec3 place) {
	float bend = OUTER - wire;
	float straight = max(0.5 * pitch + wire - bend, 0.0);
	place.z -= 2.0 * pitch * round(place.z / (2.0 * pitch));
	place.z -= clamp(place.z, -straight, straight);
	place.xz -= place.xz * (bend / max(length(place.xz), 1e-4));
	return place;
}

vec3 from_wire(vec3 place) {
	vec3 lying = from_flat_link(place);
	vec3 upright = from_flat_link(place.yxz + vec3(0.0, 0.0, pitch)).yxz;
	return dot(lying, lying) < dot(upright, upright) ? lying : upright;
}

void fragment() {
	vec3 z = normalize(TANGENT);
	vec3 x = normalize(axis_x - z * dot(axis_x, z));
	mat3 to_view = mat3(x, cross(z, x), z);
	bool orthogonal = PROJECTION_MATRIX[3][3] == 1.0;
	vec3 ray = -(orthogonal ? vec3(0.0, 0.0, 1.0) : VIEW) * to_view;
	vec3 place = vec3(section, UV2.x * TAU);
	// Far away the wire thickens with the pixel, so the chain does not break up into specks.
	float depth = orthogonal ? 1.0 : -VERTEX.z;
	float tube_radius = (UV.x + UV.y) / max(UV2.x + UV2.y, 1e-6) / TAU;
	float pixel = length(fwidth(VERTEX.xy / depth)) * depth / max(tube_radius, 1e-6);
	float radius = wire + clamp(0.3 * pixel - 0.1, 0.0, 0.8);

	vec3 away = from_wire(place);
	for (int i = 0; i < STEPS && length(away) > radius + CONTACT && length(place.xy) < 1.01; i++) {
		place += ray * (length(away) - radius);
		away = from_wire(place);
	}
	if (length(away) > radius + 4.0 * CONTACT) {
		discard;
	}

	NORMAL = to_view * normalize(away);
	// Where links hook through each other, near the axis, less light gets in.
	float light = mix(0.45, 1.0, smoothstep(0.1, 0.7, length(place.xy)));
	ALBEDO = shaded(style_color(COLOR, OUTPUT_IS_SRGB), light, OUTPUT_IS_SRGB);
	ROUGHNESS = roughness;
	METALLIC = metallic;
}
