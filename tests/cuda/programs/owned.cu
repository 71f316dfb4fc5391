// SPDX-License-Identifier: MIT
/* A user object that is made from a C++ object deletes it. */
#include <semaphore.h>
#include <unistd.h>

static sem_t deleted;

struct Owned {
	~Owned()
	{
		sem_post(&deleted);
	}
};

int main()
{
	cudaUserObject_t object;

	sem_init(&deleted, 0, 0);
	if (cudaUserObjectCreate(&object, new Owned, 1, cudaUserObjectNoDestructorSync) ||
	    cudaUserObjectRelease(object))
		return 1;
	alarm(60);
	return sem_wait(&deleted);
}
