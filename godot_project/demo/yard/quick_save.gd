extends RefCounted
## The yard's saved game. The bodies are the game's own job, and LeashSave does the ropes.

const PATH := "user://yard.save"
## What is saved of a node, if it has it.
const PROPERTIES: Array[String] = [
	"transform", "linear_velocity", "angular_velocity", "velocity", "time"
]


## Returns a notice for the player.
static func save(yard: Node, equipped: bool) -> String:
	var states: Dictionary[String, Dictionary] = {}
	for node in _movers(yard):
		var state := {}
		for property in PROPERTIES:
			if property in node:
				state[property] = node.get(property)
		states[str(yard.get_path_to(node))] = state
	var game := {"nodes": states, "equipped": equipped, "ropes": LeashSave.to_json(yard)}
	var file := FileAccess.open(PATH, FileAccess.WRITE)
	if file == null or not file.store_string(JSON.stringify(JSON.from_native(game))):
		return "Could not save"
	return "Saved"


## Returns a notice for the player. `equip` takes whether the tool was in hand.
static func restore(yard: Node, equip: Callable) -> String:
	var json := JSON.new()
	if not FileAccess.file_exists(PATH) or json.parse(FileAccess.get_file_as_string(PATH)) != OK:
		return "No saved game. Press F5 to make one."
	var game: Dictionary = JSON.to_native(json.data)
	# Bodies and tools first, so that the ropes find their ends where they left them.
	for node in _movers(yard):
		var state: Dictionary = game.nodes.get(str(yard.get_path_to(node)), {})
		for property in PROPERTIES:
			if property in state:
				node.set(property, state[property])
		node.reset_physics_interpolation()
	equip.call(game.equipped)
	var result := LeashSave.from_json(yard, game.ropes)
	return "Loaded" if result.ok else result.error


static func _movers(yard: Node) -> Array[Node]:
	var movers: Array[Node] = [yard.get_node(^"%Player/Head")]
	for type: String in ["RigidBody3D", "CharacterBody3D", "AnimatableBody3D"]:
		movers.append_array(yard.find_children("*", type))
	return movers
