# Builds caller.c with an installed bfly.
#
#     make PREFIX=/usr/local && ./caller

PREFIX ?= /usr/local
BFLY ?= $(PREFIX)/bin/bfly

VPATH = ..
CPPFLAGS += -I. -I$(PREFIX)/include
LDFLAGS += -L$(PREFIX)/lib
# Only the caller's own checks need this library. Kernels link against nothing.
LDLIBS += -lbfly-runtime

caller: caller.o mlkem.o
caller.o: mlkem.h

# One run of a pattern rule makes all of its targets.
%.o %.h: %.bfly
	$(BFLY) compile $< $(BFLYFLAGS) -o $*.o -o $*.h

.PHONY: clean
clean:
	$(RM) caller caller.o mlkem.o mlkem.h
