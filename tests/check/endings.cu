// SPDX-License-Identifier: MIT
/* Takes the steps that its arguments name, for endings.sh. */
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT 32

/* The loop keeps it busy until the program has ended. */
__global__ void store(volatile int *data, int index)
{
	for (int i = 0; i < 20000; i++)
		data[threadIdx.x] = i;
	data[index] = 1;
}

__global__ void endless(volatile int *data)
{
	for (;;)
		data[threadIdx.x] = 1;
}

__global__ void trap()
{
	__trap();
}

static int *memory()
{
	static int *data;

	if (!data)
		cudaMalloc(&data, COUNT * sizeof(int));
	return data;
}

static void hold_the_stream()
{
	static sem_t never;

	sem_init(&never, 0, 0);
	cudaLaunchHostFunc(0, [](void *) { sem_wait(&never); }, nullptr);
}

static void wait_for_all()
{
	cudaDeviceSynchronize();
}

/* The stream is waited for only through another. */
static void wait_by_event()
{
	cudaStream_t other;
	cudaEvent_t event;

	cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
	cudaEventCreate(&event);
	cudaEventRecord(event);
	cudaStreamWaitEvent(other, event);
	cudaStreamSynchronize(other);
}

/* Each number then belongs to the file "mine". */
static void reuse_descriptors()
{
	closefrom(3);
	for (int i = 0; i < 64; i++)
		open("mine", O_WRONLY | O_CREAT, 0600);
}

static void carry_on(int)
{
}

static void await_interrupt()
{
	sigset_t blocked, before;

	sigemptyset(&blocked);
	sigaddset(&blocked, SIGINT);
	sigprocmask(SIG_BLOCK, &blocked, &before);
	signal(SIGINT, carry_on);
	kill(getppid(), SIGINT);
	sigsuspend(&before);
}

static const struct {
	const char *name;
	void (*take)();
} steps[] = {
	{ "good", [] { store<<<1, COUNT>>>(memory(), 0); } },
	{ "overrun", [] { store<<<1, COUNT>>>(memory(), COUNT); } },
	{ "endless", [] { endless<<<1, COUNT>>>(memory()); } },
	{ "trap", [] { trap<<<1, 1>>>(); } },
	{ "hold", hold_the_stream },
	{ "wait", wait_for_all },
	{ "wait-by-event", wait_by_event },
	{ "close", reuse_descriptors },
	{ "clearenv", [] { clearenv(); } },
	{ "interrupt", await_interrupt },
	{ "tell", [] { puts("ready"), fflush(stdout); } },
	{ "listen", [] { getchar(); } },
	{ "_exit", [] { _exit(0); } },
	{ "exec", [] { execl("/bin/true", "true", nullptr); } },
	{ "kill", [] { raise(SIGKILL); } },
};

int main(int, char **argv)
{
	while (*++argv)
		for (auto step : steps)
			if (!strcmp(*argv, step.name))
				step.take();
}
