// SPDX-License-Identifier: MIT
/* Ordered trees, which are those of the C library. */
#include <search.h>

#include "runtime.h"

struct search {
	const void *key;
	tree_compare_t compare;
	const void *ceiling;
};

bool tree_add(struct tree *tree, void *item, tree_compare_t compare)
{
	return tsearch(item, &tree->root, compare);
}

void tree_remove(struct tree *tree, const void *item, tree_compare_t compare)
{
	tdelete(item, &tree->root, compare);
}

void *tree_find(const struct tree *tree, const void *key, tree_compare_t compare)
{
	void **found = tfind(key, &tree->root, compare);

	return found ? *found : NULL;
}

/* A search passes its key's ceiling, which is the last item on its way that is not less. */
static int note_ceiling(const void *key, const void *item)
{
	struct search *search = (struct search *)key;
	int order = search->compare(search->key, item);

	if (order <= 0)
		search->ceiling = item;
	return order;
}

void *tree_ceiling(const struct tree *tree, const void *key, tree_compare_t compare)
{
	struct search search = { key, compare, NULL };

	tree_find(tree, &search, note_ceiling);
	return (void *)search.ceiling;
}
