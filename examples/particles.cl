typedef struct {
  float3 position;
  float3 velocity;
  int bounces;
} Particle;

typedef struct {
  float3 gravity;
  float seconds;
} Step;

// Moves each particle on by one step, and bounces it off the floor.
kernel void advance(global Particle *particles, Step step) {
  global Particle *p = &particles[get_global_id(0)];
  p->velocity += step.gravity * step.seconds;
  p->position += p->velocity * step.seconds;
  if (p->position.y < 0) {
    p->position.y = -p->position.y;
    p->velocity.y = -p->velocity.y;
    p->bounces++;
  }
}
