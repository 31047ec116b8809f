extends RefCounted
## Passes on one signal of one node. The engine keeps an object's incoming connections in a list
## with no lock, which breaks if a worker frees one emitter while the game connects to another.

const Relay := preload("res://soak/relay.gd")

var _handler: Callable


## The handler gets none of the signal's `arguments`.
static func listen(event: Signal, handler: Callable, arguments := 0) -> void:
	var relay := Relay.new()
	relay._handler = handler
	var pass_on := relay._pass_on.bind(relay)
	event.connect(pass_on.unbind(arguments) if arguments > 0 else pass_on)


## The argument keeps it alive for as long as the connection.
func _pass_on(_relay: Relay) -> void:
	_handler.call()
