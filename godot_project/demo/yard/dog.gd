extends CharacterBody3D
## A dog that makes its rounds. On a lead it bolts, tugs until it is tired, and then comes to heel.
##
## All it knows of ropes comes from its LeashAttachable.

enum Mood { ROAMING, TUGGING, HEELING }

const SPEEDS: Dictionary[Mood, float] = {Mood.ROAMING: 1.8, Mood.TUGGING: 4.0, Mood.HEELING: 3.0}
## m/s². A script that set its velocity outright would give the dog the strength to drag its owner.
const ACCELERATION := 15.0
const TUG_SECONDS := 2.5
const HEEL_SECONDS := 4.0
## m. It sits down this near to the far end of its lead.
const HEEL_DISTANCE := 2.2
## m. How far off it aims when it bolts.
const BOLT_DISTANCE := 6.0
## m. A goal must move this far to be worth a new path.
const REPATH_DISTANCE := 0.5

## Its children are the places that the dog visits, in turn.
@export var spots: Node3D

var mood := Mood.ROAMING

var _spot := 0
var _patience := 0.0

@onready var _agent: NavigationAgent3D = $Agent
@onready var _attachable: LeashAttachable = $LeashAttachable
@onready var _speech: Label3D = $Speech


func _physics_process(delta: float) -> void:
	var effort := Vector3.ZERO
	var goal := _choose_goal(delta)
	if goal != global_position:
		if (
			goal.distance_to(_agent.target_position) > REPATH_DISTANCE
			or _agent.is_navigation_finished()
		):
			_agent.target_position = goal
		var way := (_agent.get_next_path_position() - global_position).slide(Vector3.UP)
		effort = way.normalized() * SPEEDS[mood]
	$Model.effort = effort
	var level := velocity.slide(Vector3.UP).move_toward(effort, ACCELERATION * delta)
	velocity = Vector3(level.x, velocity.y, level.z) + get_gravity() * delta
	move_and_slide()


func _choose_goal(delta: float) -> Vector3:
	if not _attachable.has_leashes():
		var spot: Node3D = spots.get_child(_spot)
		if global_position.distance_to(spot.global_position) < _agent.target_desired_distance:
			_spot = (_spot + 1) % spots.get_child_count()
		return spot.global_position

	# Only pulling tires it.
	if mood == Mood.HEELING or not _attachable.get_net_force().is_zero_approx():
		_patience -= delta
	if _patience <= 0.0:
		_set_mood(Mood.HEELING if mood == Mood.TUGGING else Mood.TUGGING)
	var to_holder := (_far_end() - global_position).slide(Vector3.UP)
	if mood == Mood.TUGGING:
		return global_position - to_holder.normalized() * BOLT_DISTANCE
	return global_position + to_holder if to_holder.length() > HEEL_DISTANCE else global_position


## The other end of its newest lead.
func _far_end() -> Vector3:
	var lead: Leash = _attachable.get_leashes().back()
	return lead.get_end_b_position() if lead.node_a == self else lead.get_end_a_position()


func _set_mood(new_mood: Mood) -> void:
	mood = new_mood
	_patience = TUG_SECONDS if mood == Mood.TUGGING else HEEL_SECONDS
	_speech.text = "Woof!" if mood == Mood.TUGGING else ""


func _on_leash_added(_leash: Leash) -> void:
	_set_mood(Mood.TUGGING)


func _on_leash_removed(_leash: Leash) -> void:
	if not _attachable.has_leashes():
		_set_mood(Mood.ROAMING)
