// SPDX-License-Identifier: MIT
/* The socket on which a process hands out the descriptors that it has exported. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../../os/files.h"
#include "ipc.h"

#define TOKEN_SIZE 16
/* A peer that connects and says nothing holds up others for this long. */
#define REQUEST_SECONDS 1
#define ACCEPT_RETRY_US 10000

struct ipc_export {
	unsigned char token[TOKEN_SIZE];
	ipc_open_t open;
	void *object;
};

/* The contents of a vgpuIpcHandle. */
struct ipc_ticket {
	uint64_t server;
	unsigned char token[TOKEN_SIZE];
	struct ipc_object object;
};

_Static_assert(sizeof(struct ipc_ticket) <= sizeof(vgpuIpcHandle), "a ticket fits in a handle");

/* A message of one byte that carries a descriptor. */
struct envelope {
	struct msghdr header;
	struct iovec iov;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct {
	/* -1 until something is exported. */
	int socket;
	uint64_t id;
	struct tree exports;
} server = { .socket = -1 };

/* An export starts with its token. */
static int compare(const void *a, const void *b)
{
	return memcmp(a, b, TOKEN_SIZE);
}

vgpuError_t ipc_random(void *bytes, size_t size)
{
	return getentropy(bytes, size) ? fail_errno(-errno, "get random bytes") : vgpuSuccess;
}

/* The name is abstract, so that nothing is left behind in the file system. */
static struct sockaddr_un server_address(uint64_t id)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "vgpu-ipc-%016llx",
		 (unsigned long long)id);
	return address;
}

static bool same_user(int connection)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) &&
	       peer.uid == geteuid();
}

static struct cmsghdr *envelope_init(struct envelope *envelope)
{
	memset(envelope, 0, sizeof(*envelope));
	envelope->iov = (struct iovec){ &envelope->byte, 1 };
	envelope->header.msg_iov = &envelope->iov;
	envelope->header.msg_iovlen = 1;
	envelope->header.msg_control = envelope->control;
	envelope->header.msg_controllen = CMSG_LEN(sizeof(int));
	return (struct cmsghdr *)envelope->control;
}

static void send_descriptor(int connection, int fd)
{
	struct envelope envelope;
	struct cmsghdr *control = envelope_init(&envelope);

	control->cmsg_level = SOL_SOCKET;
	control->cmsg_type = SCM_RIGHTS;
	control->cmsg_len = CMSG_LEN(sizeof(fd));
	memcpy(CMSG_DATA(control), &fd, sizeof(fd));
	sendmsg(connection, &envelope.header, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static int receive_descriptor(int connection)
{
	struct envelope envelope;
	struct cmsghdr *control = envelope_init(&envelope);
	int fd = -1;

	if (TEMP_FAILURE_RETRY(recvmsg(connection, &envelope.header, MSG_CMSG_CLOEXEC)) == 1 &&
	    control->cmsg_type == SCM_RIGHTS && control->cmsg_len == CMSG_LEN(sizeof(fd)))
		memcpy(&fd, CMSG_DATA(control), sizeof(fd));
	if (envelope.header.msg_flags & MSG_CTRUNC)
		errno = EMFILE;
	return fd_lift(fd);
}

static void answer(int connection)
{
	struct timeval patience = { .tv_sec = REQUEST_SECONDS };
	const struct ipc_export *export;
	unsigned char token[TOKEN_SIZE];
	int fd;

	if (!same_user(connection) ||
	    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
	    recv(connection, token, sizeof(token), 0) != sizeof(token))
		return;
	runtime_lock();
	export = tree_find(&server.exports, token, compare);
	fd = export ? export->open(export->object) : -1;
	if (fd >= 0) {
		send_descriptor(connection, fd);
		close(fd);
	}
	runtime_unlock();
}

static void *serve(void *unused)
{
	pthread_setname_np(pthread_self(), "vgpu-ipc");
	for (;;) {
		int connection = fd_lift(accept4(server.socket, NULL, NULL, SOCK_CLOEXEC));

		if (connection < 0 && (errno == EBADF || errno == ENOTSOCK || errno == EINVAL))
			return NULL;
		if (connection < 0) {
			usleep(ACCEPT_RETRY_US);
			continue;
		}
		answer(connection);
		/* A child that was forked meanwhile has the descriptor too. */
		shutdown(connection, SHUT_RDWR);
		close(connection);
	}
}

static vgpuError_t start_server(void)
{
	struct sockaddr_un address;
	vgpuError_t err;

	if (server.socket >= 0)
		return vgpuSuccess;
	err = ipc_random(&server.id, sizeof(server.id));
	if (err)
		return err;
	address = server_address(server.id);
	server.socket = fd_lift(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
	if (server.socket < 0)
		return fail_errno(-errno, "create a socket for other processes");
	if (bind(server.socket, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(server.socket, SOMAXCONN))
		err = fail_errno(-errno, "listen for other processes");
	else
		err = thread_start(serve, NULL);
	if (err) {
		close(server.socket);
		server.socket = -1;
	}
	return err;
}

struct ipc_export *ipc_offer(ipc_open_t open, void *object)
{
	struct ipc_export *export;
	/* So that it is the exporter who hears why not. */
	int fd = open(object);

	if (fd < 0) {
		fail_errno(fd, "export to other processes");
		return NULL;
	}
	close(fd);
	export = zalloc(sizeof(*export));
	if (export && !ipc_random(export->token, TOKEN_SIZE) && !start_server()) {
		export->open = open;
		export->object = object;
		if (tree_add(&server.exports, export, compare))
			return export;
		fail_errno(-ENOMEM, "export to other processes");
	}
	free(export);
	return NULL;
}

void ipc_withdraw(struct ipc_export *export)
{
	if (export)
		tree_remove(&server.exports, export, compare);
	free(export);
}

void ipc_make_handle(vgpuIpcHandle *handle, const struct ipc_export *export,
		     struct ipc_object object)
{
	struct ipc_ticket ticket = { .server = server.id, .object = object };

	memcpy(ticket.token, export->token, TOKEN_SIZE);
	memset(handle, 0, sizeof(*handle));
	memcpy(handle, &ticket, sizeof(ticket));
}

int vgpuIpcHandleIsOwn(const vgpuIpcHandle *handle)
{
	API_CALL;
	struct ipc_ticket ticket = {};

	if (handle)
		memcpy(&ticket, handle, sizeof(ticket));
	return server.socket >= 0 && ticket.server == server.id;
}

static int request(const struct ipc_ticket *ticket)
{
	struct sockaddr_un address = server_address(ticket->server);
	int connection = fd_lift(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
	int fd = -1;

	if (connection < 0)
		return -1;
	if (!TEMP_FAILURE_RETRY(
		    connect(connection, (struct sockaddr *)&address, sizeof(address))) &&
	    same_user(connection) &&
	    send(connection, ticket->token, TOKEN_SIZE, MSG_NOSIGNAL) == TOKEN_SIZE)
		fd = receive_descriptor(connection);
	close(connection);
	return fd;
}

int ipc_fetch(const vgpuIpcHandle *handle, struct ipc_object *object)
{
	struct ipc_ticket ticket;
	int fd, error;

	if (runtime_init())
		return -1;
	memcpy(&ticket, handle, sizeof(ticket));
	if (ticket.object.kind != object->kind) {
		vgpuSetLastError(vgpuErrorInvalidValue, "the handle is not one of this kind");
		return -1;
	}
	*object = ticket.object;
	runtime_unlock();
	errno = 0;
	fd = request(&ticket);
	error = errno;
	runtime_lock();
	if (fd < 0 && error == EMFILE)
		fail_errno(-EMFILE, "open the handle");
	else if (fd < 0)
		vgpuSetLastError(
			vgpuErrorInvalidResourceHandle,
			"the handle's object or its process is gone, or is another user's");
	return fd;
}

void ipc_after_fork(void)
{
	if (server.socket >= 0)
		close(server.socket);
	server.socket = -1;
}
