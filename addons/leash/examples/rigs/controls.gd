extends RefCounted
## The rigs' controls. Each is an input action if the project has it, and a key if not.

const KEYS: Dictionary[StringName, Key] = {
	&"move_left": KEY_A,
	&"move_right": KEY_D,
	&"move_forward": KEY_W,
	&"move_back": KEY_S,
	&"jump": KEY_SPACE,
	&"reel_in": KEY_E,
	&"reel_out": KEY_Q,
	&"rope_grab": KEY_R,
	&"rope_cut": KEY_X,
}


## From 0 to 1.
static func strength(action: StringName) -> float:
	if InputMap.has_action(action):
		return Input.get_action_strength(action)
	return float(Input.is_physical_key_pressed(KEYS[action]))


## x is to the right and y is backward, each from -1 to 1.
static func movement() -> Vector2:
	return Vector2(
		strength(&"move_right") - strength(&"move_left"),
		strength(&"move_back") - strength(&"move_forward")
	)


## Positive to pay rope out, negative to take it in.
static func reel() -> float:
	return strength(&"reel_out") - strength(&"reel_in")
