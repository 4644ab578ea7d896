/* Compiles HLSL with Microsoft's own compilers. It is a Windows program, and runs under Wine.
 *
 * Each line of standard input is "PROFILE PATH", such as "cs_6_0 a.hlsl". FXC takes shader model 5
 * and DXC the later ones. The disassembly goes to PATH.PROFILE.asm, or else the errors to
 * PATH.PROFILE.err. */

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { kMaxPath = 2048, kMaxProfile = 16 };

/* MinGW has no header for DXC. These are the starts of the method tables of IDxcOperationResult and
 * IDxcCompiler3. An IDxcBlob has the methods of an ID3DBlob. */
typedef struct {
  const void* data;
  SIZE_T size;
  UINT encoding;
} Buffer;
typedef const struct ResultMethods* Result;
struct ResultMethods {
  void* unknown[3];
  HRESULT (*get_status)(Result*, HRESULT*);
  HRESULT (*get_result)(Result*, ID3DBlob**);
  HRESULT (*get_errors)(Result*, ID3DBlob**);
};
typedef const struct CompilerMethods* Compiler;
struct CompilerMethods {
  void* unknown[3];
  HRESULT (*compile)(Compiler*, const Buffer*, LPCWSTR*, UINT32, void*, const GUID*, Result**);
  HRESULT (*disassemble)(Compiler*, const Buffer*, const GUID*, Result**);
};
typedef HRESULT (*CreateInstance)(const GUID*, const GUID*, Compiler**);

static const GUID kCompilerClass = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID kCompilerInterface = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID kResultInterface = {
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

static void Require(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "error: cannot %s\n", what);
  exit(1);
}

static Buffer ReadSource(const char* path) {
  FILE* file = fopen(path, "rb");
  Require(file != NULL && fseek(file, 0, SEEK_END) == 0, "open a shader");
  const size_t size = (size_t)ftell(file);
  char* text = malloc(size + 1);
  rewind(file);
  Require(text != NULL && fread(text, 1, size, file) == size, "read a shader");
  fclose(file);
  return (Buffer){text, size, CP_UTF8};
}

static Buffer View(ID3DBlob* blob) {
  return (Buffer){ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob), 0};
}

/* These two return whether the shader compiled, and set `text` to its disassembly or its errors. */

static bool RunFxc(Buffer source, const char* profile, ID3DBlob** text) {
  ID3DBlob* code = NULL;
  if (FAILED(D3DCompile(source.data, source.size, "shader", NULL, NULL, "main", profile, 0, 0,
                        &code, text))) {
    return false;
  }
  const Buffer binary = View(code);
  Require(SUCCEEDED(D3DDisassemble(binary.data, binary.size, 0, NULL, text)), "disassemble");
  return true;
}

static bool RunDxc(Compiler* dxc, Buffer source, const char* profile, ID3DBlob** text) {
  wchar_t target[kMaxProfile];
  mbstowcs(target, profile, kMaxProfile);
  LPCWSTR arguments[] = {L"-T", target, L"-enable-16bit-types"};
  const UINT32 count = strcmp(profile + 3, "6_2") >= 0 ? 3 : 2;
  Result* result = NULL;
  HRESULT status = E_FAIL;
  Require(
      SUCCEEDED((*dxc)->compile(dxc, &source, arguments, count, NULL, &kResultInterface, &result)),
      "run DXC");
  (*result)->get_status(result, &status);
  if (FAILED(status)) {
    (*result)->get_errors(result, text);
    return false;
  }
  ID3DBlob* code = NULL;
  (*result)->get_result(result, &code);
  const Buffer binary = View(code);
  Require(SUCCEEDED((*dxc)->disassemble(dxc, &binary, &kResultInterface, &result)), "disassemble");
  (*result)->get_result(result, text);
  return true;
}

int main(void) {
  const CreateInstance create =
      (CreateInstance)(void*)GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance");
  Compiler* dxc = NULL;
  Require(create != NULL && SUCCEEDED(create(&kCompilerClass, &kCompilerInterface, &dxc)),
          "load DXC");

  char profile[kMaxProfile];
  char path[kMaxPath];
  while (scanf("%15s %2047[^\r\n]", profile, path) == 2) {
    const Buffer source = ReadSource(path);
    ID3DBlob* text = NULL;
    const bool compiled =
        profile[3] == '5' ? RunFxc(source, profile, &text) : RunDxc(dxc, source, profile, &text);
    free((void*)source.data);

    char name[kMaxPath + (2 * kMaxProfile)];
    snprintf(name, sizeof(name), "%s.%s.%s", path, profile, compiled ? "asm" : "err");
    FILE* file = fopen(name, "wb");
    Require(file != NULL, "write a result");
    if (text != NULL) fwrite(View(text).data, 1, View(text).size, file);
    Require(fclose(file) == 0, "write a result");
  }
  return 0;
}
