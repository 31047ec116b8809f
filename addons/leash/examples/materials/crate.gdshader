// Planks in a frame, on each face of a BoxMesh.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec3 frame_color : source_color;

void fragment() {
	// A BoxMesh lays its faces out three by two.
	vec2 face = fract(UV * vec2(3.0, 2.0)) - 0.5;
	float edge = max(abs(face.x), abs(face.y));
	float blur = length(fwidth(UV)) * 2.0;
	float frame = smoothstep(0.38 - blur, 0.38 + blur, edge);
	float gap = 1.0 - smoothstep(0.0, 0.012 + blur, abs(fract(face.y * 5.0) - 0.5) / 5.0);
	vec3 planks = color * (1.0 - 0.3 * gap - 0.2 * smoothstep(0.32, 0.38, edge));
	ALBEDO = mix(planks, frame_color, frame);
	ROUGHNESS = 0.85;
}
