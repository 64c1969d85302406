// Moves an array of structs under gravity, bouncing off the floor.
typedef struct {
  float x, y, z;
  float vx, vy, vz;
  float mass;
} Particle;

__kernel void particles(__global const Particle *in, __global Particle *out, const float dt, const int steps) {
  Particle p = in[get_global_id(0)];
  for (int s = 0; s < steps; s++) {
    const float drag = 1.0f - 0.01f / (0.5f + p.mass);
    p.vx *= drag;
    p.vy = p.vy * drag - 9.81f * dt;
    p.vz *= drag;
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    if (p.y < 0.0f) {
      p.y = -p.y;
      p.vy = fabs(p.vy);
    }
  }
  out[get_global_id(0)] = p;
}
