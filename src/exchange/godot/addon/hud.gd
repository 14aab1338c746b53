extends CanvasLayer
## Says where the built-in party is, what it carries, what it can do, and what has just happened.

const Level := preload("level.gd")
const Packs := preload("packs.gd")
const Party := preload("party.gd")
const Thing := preload("thing.gd")

const KEYS: String = "W S A D  step      Q E  turn      Space  use      X  wait"
const LONGEST_TITLE: int = 40
const LINES_OF_NEWS: int = 4
const SECONDS_OF_NEWS: float = 5.0
const REFUSALS: Dictionary[String, String] = {
	"rock": "Solid rock.",
	"wall": "A wall.",
	"shut": "It is shut.",
	"glass": "Glass is in the way.",
	"bars": "The bars are too close together.",
	"pit": "There is nowhere to land.",
	"one-way": "It opens only from the other side.",
	"width": "The way is too narrow.",
	"door-width": "The door is too narrow.",
	"height": "The ceiling is too low.",
	"door-height": "The door is too low.",
	"gap": "The gap is too low.",
	"step": "It is too high to climb.",
	"crawl-step": "A crawl has to be level.",
}
const VERBS: Dictionary[String, String] = {
	"stairs": "Take %s",
	"switch": "Pull %s",
	"socket": "Use %s",
	"weight": "Take %s",
	"plate": "Leave a weight on %s",
}
const DEEDS: Dictionary[String, String] = {
	"switch": "You pull %s.",
	"socket": "You fill %s.",
	"plate": "You press %s.",
	"key": "You take %s.",
	"chest": "You open %s.",
	"pack": "You fight %s.",
	"timer": "Time is up for %s.",
}

var _level: Level
var _party: Party
var _news: PackedStringArray = []
var _status: Label = _label(Control.PRESET_TOP_LEFT, HORIZONTAL_ALIGNMENT_LEFT)
var _news_label: Label = _label(Control.PRESET_BOTTOM_LEFT, HORIZONTAL_ALIGNMENT_LEFT)
var _offers: Label = _label(Control.PRESET_BOTTOM_RIGHT, HORIZONTAL_ALIGNMENT_RIGHT)
var _fading: Timer = Timer.new()


func _init(level: Level, party: Party, packs: Packs, more_keys: String) -> void:
	_level = level
	_party = party
	var keys: Label = _label(Control.PRESET_TOP_RIGHT, HORIZONTAL_ALIGNMENT_RIGHT)
	keys.text = KEYS + more_keys
	keys.modulate.a = 0.75
	_fading.timeout.connect(_forget_oldest)
	add_child(_fading)
	level.refused.connect(_tell_refusal)
	level.fired.connect(_tell_deed)
	level.unlocked.connect(_tell_about.bind("You unlock %s."))
	level.gate_changed.connect(_tell_gate)
	level.exited.connect(_tell_exit)
	level.changed.connect(_refresh)
	party.turned.connect(_refresh)
	packs.caught.connect(_tell_catch)


func _ready() -> void:
	_refresh()


func tell(line: String) -> void:
	_news.append(line.left(1).to_upper() + line.substr(1))
	_news = _news.slice(-LINES_OF_NEWS)
	_news_label.text = "\n".join(_news)
	if is_inside_tree():
		_fading.start(SECONDS_OF_NEWS)


func _label(corner: Control.LayoutPreset, alignment: HorizontalAlignment) -> Label:
	var label: Label = Label.new()
	label.label_settings = LabelSettings.new()
	label.label_settings.font_size = 18
	label.label_settings.outline_size = 6
	label.label_settings.outline_color = Color.BLACK
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.horizontal_alignment = alignment
	label.set_anchors_and_offsets_preset(corner, Control.PRESET_MODE_MINSIZE, 16)
	if alignment == HORIZONTAL_ALIGNMENT_RIGHT:
		label.grow_horizontal = Control.GROW_DIRECTION_BEGIN
	if corner in [Control.PRESET_BOTTOM_LEFT, Control.PRESET_BOTTOM_RIGHT]:
		label.grow_vertical = Control.GROW_DIRECTION_BEGIN
	add_child(label)
	return label


func _refresh() -> void:
	var place: Vector3i = _level.party_place()
	var facing: String = Party.DIRECTIONS[_party.facing]
	var lines: PackedStringArray = [_level.title.left(LONGEST_TITLE)]
	lines.append("%d,%d on floor %d, facing %s" % [place.x, place.y, place.z, facing])
	var inventory: Dictionary = _level.inventory()
	for type: String in inventory["keys"]:
		if inventory["keys"][type] > 0:
			lines.append("%s × %d" % [type, inventory["keys"][type]])
	if inventory.weights > 0:
		lines.append("weight × %d" % inventory.weights)
	for thing: Thing in _level.things():
		if thing.like == "timer" and thing.is_on and thing.place.z == place.z:
			lines.append("%s: %d" % [thing.called, thing.number])
	_status.text = "\n".join(lines)

	var offers: PackedStringArray = []
	var deeds: Dictionary[Thing, String] = _party.deeds()
	for thing: Thing in deeds:
		var key: String = "Space" if offers.is_empty() else str(offers.size() + 1)
		var is_on_plate: bool = thing.like == "plate" and deeds[thing] == "t"
		var verb: String = "Take the weight from %s" if is_on_plate else VERBS[thing.like]
		offers.append("%s:  %s" % [key, verb % thing.called])
	_offers.text = "\n".join(offers)


func _forget_oldest() -> void:
	_news = _news.slice(1)
	_news_label.text = "\n".join(_news)


func _tell_refusal(move: String, reason: String) -> void:
	var otherwise: String = (
		"You have nothing to put in it." if move.begins_with("p") else "You cannot."
	)
	tell(REFUSALS.get(reason, otherwise))


func _tell_about(thing: Thing, line: String) -> void:
	tell(line % thing.called)


func _tell_deed(trigger: Thing) -> void:
	_tell_about(trigger, DEEDS.get(trigger.like, "%s goes on."))


func _tell_gate(gate: Thing) -> void:
	_tell_about(gate, "%s opens." if gate.is_open else "%s shuts.")


func _tell_exit(_exit: Thing, to: String) -> void:
	if to.is_empty():
		tell("You have reached the exit. The level is won.")


func _tell_catch(monster: String, _pack: Thing) -> void:
	tell("The %s has caught you." % monster)
