// Sets up the parts of LLVM's assembler, and the process that confines it.

#include "verify/object/Assemble.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr unsigned maxSeconds = 10;
constexpr rlim_t maxHeapBytes = 640 << 20;
constexpr size_t maxObjectBytes = 64 << 20;

#if LLVM_VERSION_MAJOR >= 22
Triple asArgument(const Triple &triple) { return triple; }
#else
std::string asArgument(const Triple &triple) { return triple.str(); }
#endif

void keepFirstError(const SMDiagnostic &diagnostic, void *first) {
  auto &text = *static_cast<std::string *>(first);
  if (text.empty() && diagnostic.getKind() == SourceMgr::DK_Error)
    text = formatv("{0}:{1}: {2}", diagnostic.getFilename(), diagnostic.getLineNo(),
                   diagnostic.getMessage().take_front(200));
}

/// Writes the object and exits with 0, or the assembler's error and exits with 3.
[[noreturn]] void assembleAndExit(MemoryBufferRef text, StringRef triple, int pipe) {
  constexpr rlimit heap{maxHeapBytes, maxHeapBytes}, noCore{0, 0};
  if (setrlimit(RLIMIT_DATA, &heap) != 0 || setrlimit(RLIMIT_CORE, &noCore) != 0)
    _exit(2);
  // Whatever LLVM prints as it gives up is no message for a user.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    close(stream);
  signal(SIGALRM, SIG_DFL);
  alarm(maxSeconds);
  Expected<std::string> object = assemble(text, triple);
  const bool isDone = object && object->size() <= maxObjectBytes;
  if (!isDone && object)
    _exit(2);
  raw_fd_ostream(pipe, false) << (isDone ? *object : toString(object.takeError()));
  _exit(isDone ? 0 : 3);
}

} // namespace

Expected<std::string> assemble(MemoryBufferRef text, StringRef tripleName) {
  const Triple triple(tripleName);
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(asArgument(triple), problem);
  if (!target)
    return createStringError(problem);
  SourceMgr sources;
  sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBufferCopy(text.getBuffer(), text.getBufferIdentifier()), {});
  sources.setIncludeDirs({sys::path::parent_path(text.getBufferIdentifier()).str()});
  sources.setDiagHandler(keepFirstError, &problem);

  const MCTargetOptions options;
  const std::unique_ptr<MCRegisterInfo> registers(target->createMCRegInfo(asArgument(triple)));
  const std::unique_ptr<MCAsmInfo> syntax(
      target->createMCAsmInfo(*registers, asArgument(triple), options));
  const std::unique_ptr<MCInstrInfo> instructions(target->createMCInstrInfo());
  const std::unique_ptr<MCSubtargetInfo> subtarget(
      target->createMCSubtargetInfo(asArgument(triple), "", ""));
  MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &sources, &options);
  context.setDiagnosticHandler(
      [&](const SMDiagnostic &diagnostic, auto &&...) { keepFirstError(diagnostic, &problem); });
  const std::unique_ptr<MCObjectFileInfo> sections(target->createMCObjectFileInfo(context, true));
  context.setObjectFileInfo(sections.get());

  SmallString<0> object;
  raw_svector_ostream stream(object);
  std::unique_ptr<MCAsmBackend> backEnd(
      target->createMCAsmBackend(*subtarget, *registers, options));
  std::unique_ptr<MCObjectWriter> writer = backEnd->createObjectWriter(stream);
  const std::unique_ptr<MCStreamer> streamer(target->createMCObjectStreamer(
      triple, context, std::move(backEnd), std::move(writer),
      std::unique_ptr<MCCodeEmitter>(target->createMCCodeEmitter(*instructions, context)),
      *subtarget));
  const std::unique_ptr<MCAsmParser> parser(
      createMCAsmParser(sources, context, *streamer, *syntax));
  const std::unique_ptr<MCTargetAsmParser> dialect(
      target->createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*dialect);
  if (parser->Run(false) || context.hadError())
    return createStringError(problem);
  return object.str().str();
}

Expected<std::string> assembleWithLimits(MemoryBufferRef text, StringRef triple) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0)
    return createStringError("cannot start the assembler: " + errnoAsErrorCode().message());
  if (child == 0)
    assembleAndExit(text, triple, ends[1]);

  close(ends[1]);
  SmallString<0> reply;
  const bool isRead = !errorToBool(sys::fs::readNativeFileToEOF(ends[0], reply));
  close(ends[0]);
  int status = 0;
  const int code =
      waitpid(child, &status, 0) == child && WIFEXITED(status) && isRead ? WEXITSTATUS(status) : 2;
  if (code == 0)
    return reply.str().str();
  if (code == 3)
    return createStringError("not valid assembly: " + reply);
  return createStringError(formatv("{0}: the assembler gave up; the limits are {1} s, {2} MiB of "
                                   "memory and an object of {3} MiB",
                                   text.getBufferIdentifier(), maxSeconds, maxHeapBytes >> 20,
                                   maxObjectBytes >> 20));
}

} // namespace bfly::verify
