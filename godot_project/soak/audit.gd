extends RefCounted
## What must hold in any game, whatever was done in it.

const Relay := preload("res://soak/relay.gd")
const Stage := preload("res://soak/stage.gd")

## In s of game time: the longest fade that the soak sets, and the time between audits to spare.
const LONGEST_FAREWELL := 8.0

var _stage: Stage
var _tally := {}
## By instance id: how often each leash has sent `disposed`, and for how long it has outlived that.
var _disposals: Dictionary[int, int] = {}
var _lingering: Dictionary[int, float] = {}


func _init(stage: Stage) -> void:
	_stage = stage


## Writes one line for xtask. It goes to stderr, to stay in order with the engine's errors.
static func report(kind: String, text: String) -> void:
	printerr("@@soak ", kind, " ", text)


## Lets the action print this error, if there is one.
static func allowing(error: String, action: Callable) -> void:
	if error:
		report("allow", error)
	action.call()
	if error:
		report("revoke", error)


func require(holds: bool, complaint: String) -> void:
	if not holds:
		report("fail", complaint)


func count(event: String) -> void:
	_tally[event] = _tally.get(event, 0) + 1


func watch(node: Node) -> void:
	if node is Leash:
		count("leashes")
		_disposals[node.get_instance_id()] = 0
		Relay.listen(node.disposed, _on_disposed.bind(node.get_instance_id()), 1)


func inspect(elapsed: float) -> void:
	for body: Node3D in _stage.all("body"):
		require(body.global_transform.is_finite(), "%s has no finite place" % body.name)
	for leash: Leash in _stage.all("Leash"):
		_inspect_leash(leash, elapsed)
	for attachable: LeashAttachable in _stage.all("LeashAttachable"):
		require(attachable.get_net_force().is_finite(), "a net force is not finite")
		var leashes := attachable.get_leashes()
		var agrees := attachable.has_leashes() != leashes.is_empty()
		# A worker may free one between the two calls.
		require(agrees or _stage.workers.is_busy(), "has_leashes() is wrong")
		require(not leashes.any(_is_disposed), "an attachable lists a disposed leash")
	for artifact: LeashArtifact in _stage.all("LeashArtifact"):
		require(artifact.preview().position.is_finite(), "a preview is not finite")
		require(not artifact.get_held_leashes().any(_is_disposed), "a tool holds a disposed leash")
	for grip: LeashGrip in _stage.all("LeashGrip"):
		require(is_finite(grip.distance), "a grip's distance is not finite")
		if grip.is_holding() and grip.leash != null and not _stage.workers.is_busy():
			require(grip in grip.leash.get_grips(), "a leash does not list its grip")
	for grapple: LeashGrapple in _stage.all("LeashGrapple"):
		require(grapple.is_attached() == (grapple.get_leash() != null), "is_attached() is wrong")
		var may_fly := grapple.equipped and grapple.is_inside_tree()
		require(may_fly or not grapple.is_flying(), "a grapple that is put away has a hook out")


## With every leash gone, bodies have their own settings back.
func inspect_untied() -> void:
	for body: AnimatableBody3D in _stage.all("animatable"):
		require(body.sync_to_physics, "%s did not get sync_to_physics back" % body.name)
	for body: RigidBody3D in _stage.all("rigid"):
		var contacts := PhysicsServer3D.body_get_max_contacts_reported(body.get_rid())
		require(contacts == body.max_contacts_reported, "%s still reports contacts" % body.name)


## Call when the level is gone. Returns how often each thing happened.
func close() -> Dictionary:
	for id in _disposals:
		require(_disposals[id] == 1, "leash #%d sent `disposed` %d times" % [id, _disposals[id]])
	require(Leash.get_statistics().ropes == 0, "the addon still counts ropes")
	return _tally


func _inspect_leash(leash: Leash, elapsed: float) -> void:
	var reports := {
		figures = [Vector3(leash.get_tension(), leash.get_span(), leash.max_length)],
		ends = [leash.get_end_a_position(), leash.get_end_b_position()],
		middle =
		[leash.get_position_at(1.0), leash.get_velocity_at(1.0) * leash.get_tension_at(1.0)],
		path = Array(leash.get_path_points()),
		drawn = Array(leash.get_rope_points()),
	}
	for what: String in reports:
		if not reports[what].all(func(point: Vector3) -> bool: return point.is_finite()):
			report("fail", "%s: not finite in %s" % [leash, what])
	var id := leash.get_instance_id()
	if _is_disposed(leash):
		_lingering[id] = _lingering.get(id, 0.0) + elapsed
		require(_lingering[id] < LONGEST_FAREWELL, "a disposed leash did not free itself")


func _is_disposed(leash: Leash) -> bool:
	return _disposals.get(leash.get_instance_id(), 0) > 0


func _on_disposed(id: int) -> void:
	_disposals[id] += 1
