// SPDX-License-Identifier: MIT
/* Finds the programs and the libraries of built-ins that make a unit, and runs the programs. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../os/files.h"
#include "program.h"

#define CLANG "clang-19"
#define LIBCLC "nvptx64--nvidiacl.bc"
#define BUILTINS "opencl-builtins.bc"
#define IR_EDITOR "opencl-ir"
#define NR_STREAMS 3

/* Found at load, since the loader's name for this library may be relative to the folder then. */
static char *own_path;

__attribute__((constructor)) static void find_self(void)
{
	Dl_info info;

	if (dladdr(&own_path, &info))
		own_path = realpath(info.dli_fname, NULL);
}

static char *join(const char *folder, int length, const char *name)
{
	char *path;

	return asprintf(&path, "%.*s/%s", length, folder, name) < 0 ? NULL : path;
}

const char *variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value && *value ? value : NULL;
}

static bool is_program(const char *path)
{
	struct stat status;

	return path && !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

static char *find_program(const char *name)
{
	const char *folders = getenv("PATH") ?: "/usr/local/bin:/usr/bin";

	while (!strchr(name, '/') && *folders) {
		int length = strcspn(folders, ":");
		char *path = join(folders, length, name);

		if (is_program(path))
			return path;
		free(path);
		folders += length + (folders[length] == ':');
	}
	return strchr(name, '/') ? strdup(name) : NULL;
}

/* If there is none, gives the usual place. */
static const char *find_libclc(void)
{
	static const char *const places[] = { "/usr/lib/clc/" LIBCLC, "/usr/lib64/clc/" LIBCLC,
					      "/usr/share/clc/" LIBCLC };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (!access(places[i], R_OK))
			return places[i];
	return places[0];
}

static bool identify(FILE *identity, const char *path)
{
	struct stat status;

	if (!path || stat(path, &status))
		return false;
	fprintf(identity, " %lld@%lld", (long long)status.st_size, (long long)status.st_mtime);
	return true;
}

bool toolchain_find(struct toolchain *tools, FILE *log)
{
	const char *clang = variable("VGPU_CLANG") ?: CLANG;
	bool found = false;
	FILE *identity;
	size_t size;

	*tools = (struct toolchain){
		.clang = find_program(clang),
		.libclc = strdup(variable("VGPU_LIBCLC") ?: find_libclc()),
	};
	if (own_path) {
		int length = strrchr(own_path, '/') - own_path;

		tools->builtins = join(own_path, length, BUILTINS);
		tools->ir_editor = join(own_path, length, IR_EDITOR);
	}
	identity = open_memstream(&tools->identity, &size);
	if (!identity)
		return false;
	fputs(VGPU_VERSION, identity);
	if (!identify(identity, tools->clang))
		fprintf(log, "error: %s was not found: install the package clang-19\n", clang);
	else if (!identify(identity, tools->libclc))
		fprintf(log, "error: %s was not found: install the package libclc-19\n",
			tools->libclc ?: LIBCLC);
	else if (!identify(identity, tools->builtins) || !identify(identity, own_path))
		fputs("error: " BUILTINS " is not beside vgpu's OpenCL library\n", log);
	else if (!identify(identity, tools->ir_editor))
		fputs("error: " IR_EDITOR " is not beside vgpu's OpenCL library\n", log);
	else
		found = true;
	return !fclose(identity) && found;
}

void toolchain_free(struct toolchain *tools)
{
	free(tools->clang);
	free(tools->ir_editor);
	free(tools->libclc);
	free(tools->builtins);
	free(tools->identity);
}

/* Above the standard streams, which the application may have closed. */
static int make_stream(void)
{
	return fd_lift(memfd_create("vgpu-opencl", MFD_CLOEXEC));
}

/* Returns an errno. No variable, such as LD_PRELOAD or CPATH, gets a say in the result. */
static int spawn(const char **args, const int *streams, int *status)
{
	posix_spawn_file_actions_t actions;
	int ret = posix_spawn_file_actions_init(&actions);
	pid_t child;

	if (ret)
		return ret;
	for (int i = 0; !ret && i < NR_STREAMS; i++)
		ret = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
	ret = ret   ?:
		      posix_spawn(&child, args[0], &actions, NULL, (char **)args,
				  (char *[]){ NULL });
	posix_spawn_file_actions_destroy(&actions);

	/* If the application reaps children itself, the output has to tell how this one did. */
	while (!ret && waitpid(child, status, 0) < 0 && errno == EINTR)
		;
	return ret;
}

bool toolchain_run(const char *program, const char **args, const struct text *input,
		   struct text *output, FILE *log)
{
	int streams[NR_STREAMS], status = 0, ret = 0;
	struct text messages = {};

	*output = (struct text){};
	args[0] = program;
	for (int i = 0; i < NR_STREAMS; i++) {
		streams[i] = make_stream();
		if (streams[i] < 0)
			ret = errno ?: EIO;
	}
	if (!ret &&
	    (!write_all(streams[0], input->data, input->size) || lseek(streams[0], 0, SEEK_SET)))
		ret = errno;
	ret = ret ?: spawn(args, streams, &status);
	if (!ret && !(text_read(output, streams[1]) && text_read(&messages, streams[2])))
		ret = ENOMEM;
	for (int i = 0; i < NR_STREAMS; i++)
		if (streams[i] >= 0)
			close(streams[i]);

	fputs(messages.data ?: "", log);
	free(messages.data);
	if (ret == EFBIG || (!ret && WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ))
		fprintf(log, "error: %s needs a larger file than ulimit -f allows\n", program);
	else if (ret)
		fprintf(log, "error: cannot run %s: %s\n", program, strerror(ret));
	else if (WIFSIGNALED(status))
		fprintf(log, "error: %s was ended by signal %d\n", program, WTERMSIG(status));
	return !ret && !status && output->size;
}
