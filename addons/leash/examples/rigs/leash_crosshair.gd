extends Control
## Shows what a click of a LeashArtifact would do.

const CAPTIONS: Dictionary[int, String] = {
	LeashArtifact.RESULT_CREATED: "Leash",
	LeashArtifact.RESULT_TIED: "Tie",
	LeashArtifact.RESULT_TOO_FAR: "Too far",
}
const COLORS: Dictionary[int, Color] = {
	LeashArtifact.RESULT_CREATED: Color("fff8e7"),
	LeashArtifact.RESULT_TIED: Color("ffc63f"),
	LeashArtifact.RESULT_TOO_FAR: Color("ff7a5e"),
}
const OUTLINE := Color("25303bb0")
const FONT_SIZE := 16

@export var artifact: LeashArtifact

var result := LeashArtifact.RESULT_MISSED


func _physics_process(_delta: float) -> void:
	visible = artifact.equipped
	result = artifact.preview().result
	queue_redraw()


func _draw() -> void:
	var centre := size / 2.0
	var color: Color = COLORS.get(result, Color.WHITE)
	draw_circle(centre, 3.5, OUTLINE, true, -1.0, true)
	draw_circle(centre, 2.0, color, true, -1.0, true)
	if result in CAPTIONS:
		draw_circle(centre, 11.0, OUTLINE, false, 4.0, true)
		draw_circle(centre, 11.0, color, false, 1.5, true)
		var font := get_theme_default_font()
		var at := centre + Vector2(20.0, 6.0)
		var align := HORIZONTAL_ALIGNMENT_LEFT
		draw_string_outline(font, at, CAPTIONS[result], align, -1.0, FONT_SIZE, 6, OUTLINE)
		draw_string(font, at, CAPTIONS[result], align, -1.0, FONT_SIZE, color)
