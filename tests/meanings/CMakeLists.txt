add_test_program(meanings-as-ir meanings_as_ir.c ../generator/random.c)
