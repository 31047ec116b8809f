extends LeashGrip
## Grabs, climbs and cuts the nearest rope. Put it under any player's body.

const Controls := preload("controls.gd")
## A rope in this group is ridden, where any other is held fast.
const ZIP_LINES := &"zip_line"

@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var speed := 2.0
## The pull at which a rope runs through the hands. The default is twice an 80 kg player's weight.
@export_custom(PROPERTY_HINT_NONE, "suffix:N") var strength := 1600.0

var _was_grabbing := false
var _was_cutting := false
var _is_reaching := false


func _physics_process(_delta: float) -> void:
	var grabbing := Controls.strength(&"rope_grab") > 0.0
	if grabbing and not _was_grabbing:
		_is_reaching = not is_holding()
		release()
	# It reaches for as long as the key is down, so a catch in mid-air needs no timing.
	if grabbing and _is_reaching:
		_is_reaching = not _take(nearest_rope())
	_was_grabbing = grabbing

	var cutting := Controls.strength(&"rope_cut") > 0.0
	if cutting and not _was_cutting:
		_cut(nearest_rope())
	_was_cutting = cutting

	climb_speed = -Controls.reel() * speed


## The nearest rope within `reach`, or null. The one in hand and the player's tethers do not count.
func nearest_rope() -> Leash:
	var nearest: Leash = null
	var least := reach
	for rope: Leash in Leash.get_all(get_world_3d()):
		if rope == leash or rope.references_object(self):
			continue
		var point := rope.get_position_at(rope.get_closest_distance(global_position))
		if point.distance_to(global_position) < least:
			least = point.distance_to(global_position)
			nearest = rope
	return nearest


func _take(rope: Leash) -> bool:
	if rope == null:
		return false
	slip_force = 0.0 if rope.is_in_group(ZIP_LINES) else strength
	return grab(rope)


func _cut(rope: Leash) -> void:
	if rope != null:
		rope.cut(rope.get_closest_distance(global_position))
