extends SceneTree
## Puts each question of questions.json to `_answer`, and writes down what it says.


func _initialize() -> void:
	await process_frame
	var answers: Array = []
	for question: Dictionary in str_to_var(FileAccess.get_file_as_string("res://questions.json")):
		@warning_ignore("redundant_await")
		answers.append(await _answer(question))
	print("ANSWERS ", JSON.stringify(answers))
	quit()


func _answer(_question: Dictionary) -> Variant:
	return null


func _level(sheet: String) -> CrawlspaceLevel:
	return load("res://%s.sheet.toml" % sheet).instantiate()


func _parts(place: Vector3i) -> Array[int]:
	return [place.x, place.y, place.z]


func _ticks(count: int) -> void:
	for _tick: int in count:
		await physics_frame
