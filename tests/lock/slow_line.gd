extends Node
## A UDP relay on loopback that holds every packet for a while, both ways.

var _client_side := PacketPeerUDP.new()
var _server_side := PacketPeerUDP.new()
var _held := []
var _milliseconds: int


func _init(server_port, milliseconds_each_way):
	_milliseconds = milliseconds_each_way
	_client_side.bind(0, "127.0.0.1")
	_server_side.connect_to_host("127.0.0.1", server_port)


func _process(_delta):
	for way in [[_client_side, _server_side], [_server_side, _client_side]]:
		while way[0].get_available_packet_count() > 0:
			_held.append([Time.get_ticks_msec() + _milliseconds, way[1], way[0].get_packet()])
			if way[0] == _client_side:
				_client_side.set_dest_address("127.0.0.1", _client_side.get_packet_port())
	while not _held.is_empty() and _held[0][0] <= Time.get_ticks_msec():
		var due = _held.pop_front()
		due[1].put_packet(due[2])


func port():
	return _client_side.get_local_port()
