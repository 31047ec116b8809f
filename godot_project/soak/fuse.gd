extends RefCounted
## A row of leashes, where each one's handler ends the next.

const Audit := preload("res://soak/audit.gd")
const Relay := preload("res://soak/relay.gd")
const Stage := preload("res://soak/stage.gd")

## More than the handlers that may run inside one another.
const LINKS := 60

var _stage: Stage
var _audit: Audit


func _init(stage: Stage, audit: Audit) -> void:
	_stage = stage
	_audit = audit


func light() -> void:
	var way: String = _stage.one_of(["dispose", "snap", "free"])
	var next := 0
	for _link in LINKS:
		var leash := Leash.between(_stage.level, _stage.level, 1.0)
		leash.set_meta("watched", true)
		Relay.listen(leash.disposed, _burn.bind(next, way), 1)
		_audit.watch(leash)
		_stage.level.add_child(leash)
		next = leash.get_instance_id()
	_burn(next, way)


## A method that is called in a tree signal sends the waiting signals there, a fuse's among them.
func _burn(id: int, way: String) -> void:
	if not is_instance_id_valid(id):
		return
	if way == "free":
		var error := Stage.BUSY_PARENT if _stage.tree_locks > 0 else ""
		Audit.allowing(error, Stage.free_by_id.bind(id))
	else:
		instance_from_id(id).call(way)
