// Loads the library that the first argument names, and looks for the symbol that the second does.
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#define OPEN(path) LoadLibraryA(path)
#define FIND(library, symbol) GetProcAddress(library, symbol)
#define COMPLAIN() fprintf(stderr, "error %lu\n", GetLastError())
#else
#include <dlfcn.h>
#define OPEN(path) dlopen(path, RTLD_NOW)
#define FIND(library, symbol) dlsym(library, symbol)
#define COMPLAIN() fprintf(stderr, "%s\n", dlerror())
#endif

int main(int count, char **arguments) {
    void *library = count == 3 ? OPEN(arguments[1]) : NULL;
    if (library && FIND(library, arguments[2])) {
        return 0;
    }
    COMPLAIN();
    return 1;
}
