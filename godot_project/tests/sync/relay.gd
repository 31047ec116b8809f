extends Node
## A bad network between one client and a server, all on 127.0.0.1.

const LOOPBACK := "127.0.0.1"

## Seconds added in each direction, and the share of datagrams that is dropped.
var delay := 0.0
var loss := 0.0
## Tests within one process run faster than the clock, so they delay by game time.
var real_time := false
var dropped := 0

var _front := PacketPeerUDP.new()
var _back := PacketPeerUDP.new()
var _queue := []
var _game_time := 0.0
var _random := RandomNumberGenerator.new()


## Returns the port that the client connects to.
func open(server_port: int) -> int:
	process_mode = PROCESS_MODE_ALWAYS
	_random.seed = get_index()
	_front.bind(0, LOOPBACK, 1 << 20)
	_back.bind(0, LOOPBACK, 1 << 20)
	_back.set_dest_address(LOOPBACK, server_port)
	return _front.get_local_port()


func _process(delta):
	_game_time += delta
	var now := Time.get_ticks_usec() / 1e6 if real_time else _game_time
	while _front.get_available_packet_count() > 0:
		_take(_front.get_packet(), _back, now)
		_front.set_dest_address(LOOPBACK, _front.get_packet_port())
	while _back.get_available_packet_count() > 0:
		_take(_back.get_packet(), _front, now)
	while not _queue.is_empty() and _queue[0].due <= now:
		var datagram: Dictionary = _queue.pop_front()
		datagram.exit.put_packet(datagram.bytes)


func _take(bytes: PackedByteArray, exit: PacketPeerUDP, now: float) -> void:
	if _random.randf() < loss:
		dropped += 1
	else:
		_queue.append({due = now + delay, bytes = bytes, exit = exit})
