// A plain colour with a line round each square, and fainter lines at its thirds. The lines go by
// the place in the world, so that a secret door has those of its wall.
shader_type spatial;

uniform vec3 colour : source_color;
uniform float square = 3.0;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
}

float lines(vec2 at, float spacing, float width) {
	vec2 away = abs(fract(at / spacing + 0.5) - 0.5) * spacing;
	vec2 blur = fwidth(at) + 0.0001;
	vec2 cover = clamp((width - away) / blur + 0.5, 0.0, 1.0) * min(2.0 * width / blur, 1.0);
	return max(cover.x, cover.y);
}

void fragment() {
	vec2 at = facing.y > 0.1 ? place.xz : (facing.x > facing.z ? place.zy : place.xy);
	float line = max(0.45 * lines(at, square, 0.025), 0.2 * lines(at, square / 3.0, 0.01));
	ALBEDO = colour * (1.0 - line);
	SPECULAR = 0.0;
}
