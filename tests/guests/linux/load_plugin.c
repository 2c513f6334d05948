/* Loads the library that it is given twice over, and calls it from two threads. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void *print_next(void *function) {
    printf("%d\n", ((int (*)(void))function)());
    return NULL;
}

int main(int count, char **arguments) {
    for (int round = 0; round < 2; round++) {
        void *library = dlopen(arguments[1], RTLD_NOW);
        if (!library) return puts(dlerror()), 1;
        void *function = dlsym(library, "next_number");
        pthread_t thread;
        print_next(function);
        pthread_create(&thread, NULL, print_next, function);
        pthread_join(thread, NULL);
        print_next(function);
        dlclose(library);
    }
}
