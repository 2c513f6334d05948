add_compile_options(-frounding-math) # the host's FPU is an oracle in every rounding mode
teasim_unit_tests(USES teasim_isa)
target_sources(isa_test_float PRIVATE ../guests/arithmetic/operands.c)
