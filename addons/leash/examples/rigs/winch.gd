extends RefCounted
## Runs a leash's winch from a control that is held.


## Call every tick. A positive `direction` pays out, a negative one takes in, and 0 stops.
static func run(
	leash: Leash, direction: float, shortest: float, longest: float, speed: float
) -> void:
	if direction == 0.0:
		leash.stop_reel()
	else:
		leash.reel_to(longest if direction > 0.0 else shortest, speed)
