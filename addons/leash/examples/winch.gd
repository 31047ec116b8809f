extends Leash
## Winches its load up and down for ever.

@export_custom(PROPERTY_HINT_NONE, "suffix:m") var shortest := 1.0
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var speed := 1.0

@onready var _longest := max_length


func _ready() -> void:
	reel_finished.connect(_turn_back)
	_turn_back()


func _turn_back() -> void:
	var is_low := max_length > (shortest + _longest) / 2.0
	reel_to(shortest if is_low else _longest, speed)
