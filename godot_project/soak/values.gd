extends RefCounted
## Random allowed values, read from the classes themselves so that a new property is soaked too.

const Stage := preload("res://soak/stage.gd")

const MAY_BE_INFINITE: Array[String] = [
	"break_force",
	"reel_max_force",
	"reel_slip_force",
	"reel_slip_length",
	"slip_force",
	"pull_strength",
	"break_tether_velocity",
	"hook_speed"
]

var _stage: Stage


func _init(stage: Stage) -> void:
	_stage = stage


func change_one(object: Object) -> void:
	object.callv("set", pick(object))


## The name of one of the object's own inspector properties, and a value for it.
func pick(object: Object) -> Array:
	var shown := func(entry: Dictionary) -> bool: return entry.usage & PROPERTY_USAGE_EDITOR != 0
	var properties := ClassDB.class_get_property_list(object.get_class(), true).filter(shown)
	var property: Dictionary = _stage.one_of(properties)
	return [property.name, _value(property, object)]


func _value(property: Dictionary, object: Object) -> Variant:
	var value: Variant
	match property.type:
		TYPE_BOOL:
			value = _stage.chance(0.7)
		TYPE_INT when property.hint == PROPERTY_HINT_ENUM:
			value = _stage.dice.randi() % property.hint_string.get_slice_count(",")
		TYPE_INT, TYPE_FLOAT:
			value = _number(property) if property.hint == PROPERTY_HINT_RANGE else _layers()
			value = type_convert(value, property.type)
		TYPE_VECTOR3:
			value = _stage.vector(1.0)
		TYPE_COLOR:
			value = Color.from_hsv(_stage.dice.randf(), 1.0, 1.0)
		TYPE_STRING_NAME:
			var usual: StringName = ClassDB.class_get_property_default_value(
				object.get_class(), property.name
			)
			value = usual if _stage.chance(0.5) else &""
		TYPE_ARRAY:
			value = [_stage.any("thing"), _stage.any("marker")].slice(_stage.dice.randi() % 3)
		TYPE_OBJECT:
			value = _object(property) if _stage.chance(0.85) else null
		_:
			push_error("The soak has no values for %s." % property.name)
	return value


func _layers() -> int:
	return _stage.one_of([0, 1, 1, 1, 3, 0xFFFFFFFF])


## Mostly small, and now and then at either end of the inspector's range.
func _number(property: Dictionary) -> float:
	if property.name in MAY_BE_INFINITE and _stage.chance(0.3):
		return INF
	var limits: PackedFloat64Array = property.hint_string.split_floats(",")
	var ratio := (
		pow(_stage.dice.randf(), 3.0) if _stage.chance(0.9) else _stage.one_of([0.0, 1.0]) as float
	)
	return lerpf(limits[0], limits[1], ratio)


func _object(property: Dictionary) -> Object:
	match property.name:
		"style":
			return _stage.one_of(_stage.styles)
		"leash_scene":
			return _stage.leash_scene
		"snap_effect", "end_a_scene", "end_b_scene":
			return _stage.effect
		"link_mesh":
			return BoxMesh.new()
		"material":
			return StandardMaterial3D.new()
	var kind := "Leash" if property.name == "leash" else "thing"
	# The audio thread frees what it played in its own time, which would count as a leak.
	return null if property.name == "snap_sound" else _stage.any(kind)
